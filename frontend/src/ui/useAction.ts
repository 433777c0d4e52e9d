import { useRef, useState } from "preact/hooks";
import { aborted } from "../api/request";

export interface Action {
  busy: boolean;
  error?: string;
  /** Runs the work, unless some is running already, and keeps the message of what it throws. */
  run: (work: () => Promise<unknown>) => Promise<void>;
  clear: () => void;
}

/** Tracks the progress and the failure of something that the owner sets off. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const running = useRef(false);

  async function run(work: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: aborted(error) ? undefined : (error as Error).message });
    } finally {
      running.current = false;
    }
  }

  return { ...state, run, clear: () => setState(({ busy }) => ({ busy })) };
}

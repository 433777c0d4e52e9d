import { useEffect, useRef, useState } from "preact/hooks";
import type { Options } from "../api/request";
import type { Page } from "../api/types";
import { useAction } from "../ui/useAction";

/** An action that may open passkey pages. Cancelling it, or leaving the screen, closes them. */
export function useAttempt() {
  const action = useAction();
  const [page, setPage] = useState<Page>();
  const controller = useRef<AbortController>(null);
  useEffect(() => () => controller.current?.abort(), []);

  function run(work: (options: Options) => Promise<unknown>) {
    return action.run(async () => {
      controller.current = new AbortController();
      try {
        await work({ signal: controller.current.signal, onPage: setPage });
      } finally {
        controller.current = null;
        setPage(undefined);
      }
    });
  }

  return { ...action, run, page, cancel: () => controller.current?.abort() };
}

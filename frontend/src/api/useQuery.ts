import { useEffect, useRef, useState } from "preact/hooks";
import { reloader } from "./reloader";
import { aborted, type Input, type Operation, type Result } from "./request";
import { call, onChange } from "./session";
import type { Topic } from "./types";

export interface Query<T> {
  /** The latest result, which stays while the next one loads. */
  data?: T;
  error?: string;
  /** The first result for this input has not come yet. */
  loading: boolean;
  reload: () => void;
}

/** The least time between two loads, in milliseconds. */
const pause = 200;

/** Loads an operation's result, and again when a topic changes. */
export function useQuery<Name extends Operation>(
  name: Name,
  input: Input<Name>,
  ...topics: Topic[]
): Query<Result<Name>> {
  const key = JSON.stringify(input);
  const [state, setState] = useState<{ key?: string; data?: Result<Name>; error?: string }>({});
  const reload = useRef(() => {});

  useEffect(() => {
    const controller = new AbortController();
    const load = reloader(controller.signal, async () => {
      try {
        setState({ key, data: await call(name, JSON.parse(key), { signal: controller.signal }) });
      } catch (error) {
        if (aborted(error)) return;
        setState(({ data }) => ({ key, data, error: (error as Error).message }));
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    });

    reload.current = () => {
      setState(({ data }) => ({ data }));
      load();
    };
    load();
    const subscriptions = topics.map((topic) => onChange(topic, load));
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe();
      controller.abort();
    };
  }, [name, key, ...topics]);

  return { data: state.data, error: state.error, loading: state.key !== key, reload: () => reload.current() };
}

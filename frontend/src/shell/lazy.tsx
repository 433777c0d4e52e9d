import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { Problem, Progress } from "../ui/Notice";
import { useAction } from "../ui/useAction";

/** A screen whose code is loaded when it is first opened. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const loaded = signal<ComponentType<Props>>();
  return function Lazy(props: Props) {
    const loading = useAction();
    useEffect(() => {
      loading.run(async () => {
        loaded.value = await load();
      });
    }, []);
    const Screen = loaded.value;
    if (Screen) return <Screen {...props} />;
    return (
      <div class="screen">
        {loading.error ? (
          <Problem message="This screen could not be loaded. Check that Wicket is running, then load the page again." />
        ) : (
          <Progress>Loading…</Progress>
        )}
      </div>
    );
  };
}

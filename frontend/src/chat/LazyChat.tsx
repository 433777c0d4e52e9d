import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Problem, Progress } from "../ui/Notice";
import { useAction } from "../ui/useAction";

const loaded = signal<typeof import("./Chat")>();

/** Chat's code is loaded when it is first opened. */
export function LazyChat({ id }: { id?: string }) {
  const loading = useAction();
  useEffect(() => {
    loading.run(async () => {
      loaded.value = await import("./Chat");
    });
  }, []);
  const Chat = loaded.value?.Chat;
  if (Chat) return <Chat id={id} />;
  return (
    <div class="screen">
      {loading.error ? (
        <Problem message="Chat could not be loaded. Check that Wicket is running, then load the page again." />
      ) : (
        <Progress>Loading…</Progress>
      )}
    </div>
  );
}

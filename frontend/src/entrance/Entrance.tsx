import { useLayoutEffect, useState } from "preact/hooks";
import { request } from "../api/request";
import type { Status } from "../api/types";
import { Welcome } from "../demo/Welcome";
import { Progress } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { inDemo } from "./arrival";
import { Setup } from "./Setup";
import { Unlock } from "./Unlock";

/** Everything before the session: first run, the demo's welcome, and unlocking. */
export function Entrance() {
  const { status, unreachable } = useStatus();
  if (!status) {
    return unreachable ? (
      <Panel title="Wicket is not answering" about="Start it again, and this page will find it.">
        <Progress>Trying again…</Progress>
      </Panel>
    ) : (
      <Panel title="Wicket">
        <Progress>Connecting…</Progress>
      </Panel>
    );
  }
  return (
    <>
      {unreachable && (
        <div class="unreachable">
          <Progress>Wicket is not answering. Trying again…</Progress>
        </div>
      )}
      {status.initialized ? <Unlock status={status} /> : status.demo ? <Welcome /> : <Setup />}
    </>
  );
}

/** Polls the status while the page is in view: there are no events without a session. */
function useStatus() {
  const [state, setState] = useState<{ status?: Status; unreachable?: boolean }>({});
  // It asks before the first paint, which the first screen would otherwise wait for.
  useLayoutEffect(() => {
    const controller = new AbortController();
    let timer: number;
    async function poll() {
      try {
        const status = await request("status", {}, { signal: controller.signal });
        inDemo.value = status.demo;
        setState({ status });
      } catch {
        if (controller.signal.aborted) return;
        setState(({ status }) => ({ status, unreachable: true }));
      }
      wait();
    }
    function wait() {
      timer = window.setTimeout(() => (document.hidden ? wait() : poll()), 2000);
    }
    poll();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, []);
  return state;
}

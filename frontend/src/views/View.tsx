import { RotateCw } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api/session";
import type { DisplayMode, OpenView, ViewSource } from "../api/types";
import { Reply } from "../console/Reply";
import { Button } from "../ui/Button";
import { Notice, Progress, Sentence } from "../ui/Notice";
import type { Call } from "./feed";
import { closeView, openView } from "./line";
import type { Stage } from "./Stage";

interface Props extends Call {
  /** A record brings its own input and result. */
  source: ViewSource;
  /** How it starts; by default as its tool, or else the settings, say. */
  mode?: DisplayMode;
  /** The screen shows the result as text anyway. */
  textShown?: boolean;
  /** Takes a message for the composer. Without it, the view's messages are refused. */
  onMessage?: (text: string) => void;
}

/** One call's MCP App. If that cannot be shown, the call's result is, as text. */
export function View(props: Props) {
  const [attempt, setAttempt] = useState(0);
  return <Attempt key={JSON.stringify([props.source, attempt])} {...props} onAgain={() => setAttempt(attempt + 1)} />;
}

function Attempt({ source, mode, textShown, onMessage, onAgain, ...given }: Props & { onAgain: () => void }) {
  const [loaded, setLoaded] = useState<{ view: OpenView; Stage: typeof Stage }>();
  const [ended, setEnded] = useState<{ problem?: string; lasting?: boolean }>();
  const recorded = useRecordedResult(source, Boolean(ended));

  useEffect(() => {
    if (ended) return;
    const leaving = new AbortController();
    const opening = openView(source, leaving.signal);
    // The bridge is larger than all of the screens together, so it comes with the first view.
    Promise.all([opening, import("./Stage")]).then(
      ([view, { Stage }]) => setLoaded({ view, Stage }),
      (error: Error) => setEnded({ problem: error.message }),
    );
    return () => {
      leaving.abort();
      opening.then(closeView).catch(() => {}); // it never opened, or the host has closed it already
    };
  }, [ended]);

  if (ended) {
    const result = given.result ?? recorded;
    return (
      <div class="stack">
        <Notice tone={ended.problem ? "warn" : "neutral"}>
          <div class="offer row apart">
            <span>{ended.problem ? <Sentence text={ended.problem} /> : "The view is closed."}</span>
            {!ended.lasting && (
              <Button icon={RotateCw} onClick={onAgain}>
                Open it again
              </Button>
            )}
          </div>
        </Notice>
        {result && !textShown && <Reply reply={{ result, failed: false }} />}
      </div>
    );
  }
  if (!loaded) return <Progress>Loading the view…</Progress>;
  const { view } = loaded;
  return (
    <loaded.Stage
      view={view}
      call={"record" in source ? { input: view.arguments ?? "{}", result: view.result } : given}
      start={mode ?? view.mode}
      onMessage={onMessage}
      onEnd={(problem, lasting) => setEnded((first) => first ?? { problem, lasting })}
    />
  );
}

function useRecordedResult(source: ViewSource, wanted: boolean): string | undefined {
  const [result, setResult] = useState<string>();
  useEffect(() => {
    // The notice above it already says what is wrong.
    if (wanted && "record" in source) call("view.result", source).then(setResult, () => {});
  }, [wanted]);
  return result;
}

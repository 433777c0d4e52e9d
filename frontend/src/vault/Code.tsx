import { useEffect, useState } from "preact/hooks";
import { sessionSignal } from "../api/session";
import type { LiveCodes } from "../api/types";
import { authorize } from "../factor/authorize";
import { Button, CopyButton } from "../ui/Button";
import type { Action } from "../ui/useAction";

/** The codes that the last factor brought. The page never has a seed, so they run out. */
const shown = sessionSignal<{ since: number; all: LiveCodes[] } | undefined>(undefined);

export function hideCodes() {
  shown.value = undefined;
}

async function showCodes() {
  const all = await authorize("entry.codes", {});
  shown.value = { since: Date.now(), all };
}

/** A seed's live code, or the button that shows every seed's. */
export function Code({ entry, field, action }: { entry: string; field: string; action: Action }) {
  const [, redraw] = useState(0);
  const live = shown.value?.all.find((each) => each.entry === entry && each.field === field);
  const elapsed = live && shown.value ? Date.now() - shown.value.since + live.period - live.left : 0;
  const code = live?.codes[Math.floor(elapsed / live.period)];

  useEffect(() => {
    if (!code) return;
    const timer = setInterval(() => redraw(Date.now()), 250);
    return () => clearInterval(timer);
  }, [code]);

  if (!live || !code) {
    return (
      <Button label={`Show code of ${entry}`} busy={action.busy} onClick={() => action.run(showCodes)}>
        Show code
      </Button>
    );
  }
  const left = live.period - (elapsed % live.period);
  const half = Math.floor(code.length / 2);
  return (
    <span class={left < 5000 ? "one-time ending" : "one-time"}>
      <svg viewBox="0 0 20 20" role="img" aria-label={`${Math.ceil(left / 1000)} seconds left`}>
        <circle cx="10" cy="10" r="8" />
        <circle cx="10" cy="10" r="8" pathLength={live.period} stroke-dasharray={`${left} ${live.period}`} />
      </svg>
      <code>
        <span>{code.slice(0, half)}</span>
        {code.slice(half)}
      </code>
      <CopyButton quiet text={code} label={`Copy code of ${entry}`} />
    </span>
  );
}

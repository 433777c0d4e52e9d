import { ChevronRight, Wrench } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { ChatCall } from "../api/types";
import { Held } from "../confirmations/Held";
import { Foreign } from "../summary/Foreign";
import { Spinner } from "../ui/Button";
import { Badge, type Tone } from "../ui/Notice";
import { CallResult, codeOf, Values } from "./CallResult";
import { CallView } from "./CallView";

interface Props {
  chat: string;
  call: ChatCall;
  /** An earlier call of the same reply has not ended. */
  queued: boolean;
  /** It was made while the chat was on screen. */
  fresh: boolean;
}

const kinds = { read: "Read", prepare: "Prepare", action: "Action" };

export function ToolCall({ chat, call, queued, fresh }: Props) {
  const { server, tool, type, state, held, result } = call;
  const [label, tone] = useMemo(() => standing(call, queued), [state, held, queued]);
  const [unfolded, setUnfolded] = useState<boolean>();
  // The owner must see what was prepared before they are asked to act on it.
  const open = unfolded ?? (type === "prepare" || tone === "bad");
  const input = (call.input ?? call.arguments).trim();
  return (
    <>
      <section class="call" aria-label={`Call of ${tool ?? "a tool"}`}>
        <button type="button" aria-expanded={open} onClick={() => setUnfolded(!open)}>
          {state === "done" || held || queued ? <Wrench aria-hidden /> : <Spinner />}
          <span class="clip">
            <Foreign text={tool ?? call.name} />
            <span class="about">{[server, type && kinds[type]].filter(Boolean).join(" · ")}</span>
          </span>
          <Badge tone={tone}>{label}</Badge>
          <ChevronRight class="chevron" aria-hidden />
        </button>
        {open && (
          <div class="stack tight">
            {/^(\{\s*\})?$/.test(input) ? (
              <p class="about">No arguments.</p>
            ) : (
              <Values caption="Arguments" json={input} />
            )}
            {result && <CallResult result={result} />}
          </div>
        )}
      </section>
      {held && <Held key={held} id={held} />}
      {call.display && server && tool && <CallView source={{ server, tool, chat }} call={call} fresh={fresh} />}
    </>
  );
}

function standing({ state, held, failed, result = "" }: ChatCall, queued: boolean): [string, Tone] {
  if (held) return ["Held for you", "warn"];
  if (state === "streaming") return ["Being written", "neutral"];
  if (state !== "done") return [queued ? "Next" : "Running", "neutral"];
  if (!failed) return ["Done", "good"];
  const code = codeOf(result);
  if (code === "X_DECLINED") return ["Declined", "neutral"];
  return code === "X_CANCELLED" ? ["Cancelled", "neutral"] : ["Failed", "bad"];
}

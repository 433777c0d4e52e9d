import { Bot, Dot, Inbox, Info, type LucideIcon, MessageSquare, UserCheck } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isJSON } from "../api/json";
import type { ChatCall, ChatMessage, RunTimeline } from "../api/types";
import { Values } from "../chat/CallResult";
import { Markdown } from "../chat/Markdown";
import { ToolCall } from "../chat/ToolCall";
import { ForeignBlock } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { moment } from "../ui/format";
import { Badge, Sentence, type Tone } from "../ui/Notice";
import { isCycle, lengthOf, senderOf, statuses } from "./standing";

/** A run's steps, with those of its delegates within them. */
export function Timeline({ run }: { run: RunTimeline }) {
  const { label, tone, Icon } = statuses[run.status];
  const calling = run.messages.at(-1)?.calls?.some(({ state }) => state !== "done");
  return (
    <ol class="timeline" aria-label={`Steps of ${isCycle(run) ? "the Director" : run.agent}`}>
      {run.messages.map((message, at) => (
        <Message key={at} run={run} message={message} at={at} />
      ))}
      {run.ended ? (
        <Moment
          icon={Icon}
          tone={tone}
          title={<strong>{label}</strong>}
          note={`took ${lengthOf(run)}`}
          time={run.ended}
        >
          {run.problem && (
            <p class="lines">
              <Sentence text={run.problem} /> <code class="muted">{run.code}</code>
            </p>
          )}
        </Moment>
      ) : (
        !calling && <Moment icon={Icon} title="The model is at work" busy />
      )}
    </ol>
  );
}

function Message({ run, message, at }: { run: RunTimeline; message: ChatMessage; at: number }) {
  const { role, text, history, calls = [], cut, time } = message;
  if (role === "notice") return <Moment icon={Info} tone="warn" title={<Sentence text={text} />} time={time} />;
  if (role === "user") {
    // The Director passes on the results of earlier agents, which are already told above.
    const passedOn = run.parent !== "";
    return (
      <Moment icon={Inbox} title={`${isCycle(run) ? "Prompt" : "Task"} from ${senderOf(run)}`} time={time}>
        <ForeignBlock text={text} label="Task" />
        {history && (
          <details class="more-fields" open={!passedOn}>
            <summary>{passedOn ? "With the results of those before it" : "With what was said before"}</summary>
            <ForeignBlock text={history} label={passedOn ? "Earlier results" : "History"} />
          </details>
        )}
      </Moment>
    );
  }
  // Calls are made in order, so one that follows an unfinished one has not begun.
  const current = calls.findIndex(({ state }) => state !== "done");
  // The Director's instruction is told by the tasks that come of it.
  const told = isCycle(run) && calls.length > 0;
  return (
    <>
      {text && !told && (
        <Moment icon={MessageSquare} title="The model wrote" note={cut ? "cut short" : undefined} time={time}>
          <div class="written">
            {isJSON(text) ? <Values caption="As JSON" json={text} /> : <Markdown text={text} />}
          </div>
        </Moment>
      )}
      {calls.map((call, i) => {
        const delegate = run.delegates[`${at}.${i}`];
        return delegate ? <Delegate key={i} run={delegate} /> : <Call key={i} call={call} queued={i > current} />;
      })}
    </>
  );
}

function Call({ call, queued }: { call: ChatCall; queued: boolean }) {
  const card = <ToolCall chat="" call={call} queued={queued} fresh={false} />;
  if (!call.step) return <Moment icon={Dot}>{card}</Moment>;
  return (
    <Moment icon={UserCheck} tone="good" title="Your step" note="the model never sees it">
      {card}
    </Moment>
  );
}

function Delegate({ run }: { run: RunTimeline }) {
  const [hidden, setHidden] = useState(false);
  // What waits for the owner is never folded away.
  const parked = run.status === "parked";
  const folded = hidden && !parked;
  const { label, tone } = statuses[run.status];
  const title = (
    <span class="row">
      <span>
        Handed to <strong>{run.agent}</strong>
      </span>
      <Badge tone={tone}>{label}</Badge>
      <span class="spacer" />
      {!parked && (
        <Button
          look="quiet"
          label={`${folded ? "Show" : "Hide"} steps of ${run.agent}`}
          onClick={() => setHidden(!folded)}
        >
          {folded ? "Show steps" : "Hide steps"}
        </Button>
      )}
    </span>
  );
  return (
    <Moment icon={Bot} title={title}>
      {!folded && <Timeline run={run} />}
    </Moment>
  );
}

interface MomentProps {
  icon: LucideIcon;
  tone?: Tone;
  busy?: boolean;
  title?: ComponentChildren;
  note?: string;
  time?: string;
  children?: ComponentChildren;
}

function Moment({ icon: Icon, tone = "neutral", busy, title, note, time, children }: MomentProps) {
  return (
    <li class={title ? undefined : "untitled"}>
      <span class={`bead ${tone}`}>
        <Icon class={busy ? "spinner" : undefined} aria-hidden />
      </span>
      {title && (
        <header>
          <span>
            {title}
            {note && <span class="muted"> · {note}</span>}
          </span>
          {time && <time dateTime={time}>{moment(time)}</time>}
        </header>
      )}
      {children}
    </li>
  );
}

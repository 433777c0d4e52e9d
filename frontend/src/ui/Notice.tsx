import { CircleAlert, Info, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useT } from "../language/translate";
import { spellOut } from "../summary/text";
import { forScreen, placeOf } from "./advice";
import { Spinner } from "./Button";
import { sentence } from "./format";

export type Tone = "neutral" | "good" | "warn" | "bad";

/** A message from the host. A command in it becomes a link to the screen that does the same, or else is set as code. */
export function Sentence({ text }: { text: string }) {
  const pieces = sentence(forScreen(spellOut(useT().host(text)))).split(/`([^`]+)`/);
  return <>{pieces.map((piece, i) => (i % 2 ? <Quoted key={i} text={piece} /> : piece))}</>;
}

function Quoted({ text }: { text: string }) {
  const place = placeOf(text);
  return place ? <a href={place.address}>{place.label}</a> : <code class="command">{text}</code>;
}

/** An error, placed beside its cause. Draws nothing without a message. */
export function Problem({ message }: { message?: string }) {
  if (!message) return null;
  return (
    <p class="problem" role="alert">
      <CircleAlert aria-hidden />
      <span>
        <Sentence text={message} />
      </span>
    </p>
  );
}

export function Notice(props: { tone?: Tone; icon?: LucideIcon; children: ComponentChildren }) {
  const { tone = "neutral", icon: Icon = tone === "warn" || tone === "bad" ? TriangleAlert : Info } = props;
  return (
    <div class={`notice ${tone}`}>
      <Icon aria-hidden />
      <div>{props.children}</div>
    </div>
  );
}

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Progress({ children }: { children: ComponentChildren }) {
  return (
    <p class="progress" role="status">
      <Spinner />
      {children}
    </p>
  );
}

import { Check, Hand } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Confirmation, DemoStep } from "../api/types";
import { Card } from "../confirmations/Card";
import { Button, Spinner } from "../ui/Button";
import { Badge, Problem } from "../ui/Notice";
import { demoPassphrase, progress } from "./story";

interface Props {
  step: DemoStep;
  title: string;
  kind: string;
  about: string;
  /** The step's call, while Wicket holds it. */
  held?: Confirmation;
  onRetry: () => void;
}

export function Step({ step, title, kind, about, held, onRetry }: Props) {
  const state = progress.value[step];
  const reply = typeof state === "object" ? state : undefined;
  // A quick retry can come before the list has dropped the call that was declined.
  const declined = useRef<string>(undefined);
  if (reply?.code === "X_DECLINED") declined.current = held?.id;
  const holding = state === "running" && held?.id !== declined.current ? held : undefined;
  return (
    <StepItem
      standing={reply?.ok ? "done" : state && "current"}
      marker={reply?.ok ? <Check aria-hidden /> : holding ? <Hand aria-hidden /> : state === "running" && <Spinner />}
      title={title}
      kind={kind}
      about={about}
      held={holding?.id}
      outcome={reply?.ok ? reply.text : reply?.code === "X_DECLINED" && "You declined, so nothing was run."}
    >
      {holding && <Card key={holding.id} confirmation={holding} focus passphrase={demoPassphrase.value} />}
      {reply && !reply.ok && (
        <div class="row">
          {reply.code !== "X_DECLINED" && <Problem message={reply.text} />}
          <Button focus onClick={onRetry}>
            Try again
          </Button>
        </div>
      )}
    </StepItem>
  );
}

interface ItemProps extends Pick<Props, "title" | "kind" | "about"> {
  standing?: "current" | "done";
  marker: ComponentChildren;
  /** The id of the confirmation that it waits for. */
  held?: string;
  outcome: ComponentChildren;
  children: ComponentChildren;
}

export function StepItem({ standing, marker, title, kind, about, held, outcome, children }: ItemProps) {
  const ref = useRef<HTMLLIElement>(null);

  // The owner set this call off a moment ago, so here a new confirmation may come into view and take the keyboard.
  useEffect(() => {
    if (held) ref.current?.scrollIntoView({ block: "nearest" });
  }, [held]);

  return (
    <li ref={ref} class={`step ${standing ?? ""}`}>
      <span class="marker">{marker}</span>
      <div class="stack tight">
        <div>
          <div class="row">
            <h2>{title}</h2>
            <Badge tone={held ? "warn" : "neutral"}>{held ? "Held for you" : kind}</Badge>
          </div>
          <p class="muted">{about}</p>
          <p role="status">{outcome}</p>
        </div>
        {children}
      </div>
    </li>
  );
}

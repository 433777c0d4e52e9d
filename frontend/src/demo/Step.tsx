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
  children?: ComponentChildren;
}

export function Step({ step, title, kind, about, held, onRetry, children }: Props) {
  const state = progress.value[step];
  const reply = typeof state === "object" ? state : undefined;
  // A quick retry can come before the list has dropped the call that was declined.
  const declined = useRef<string>(undefined);
  if (reply?.code === "X_DECLINED") declined.current = held?.id;
  const holding = state === "running" && held?.id !== declined.current ? held : undefined;
  const id = holding?.id;
  const ref = useRef<HTMLLIElement>(null);

  // The owner set this call off a moment ago, so here a new confirmation may come into view and take the keyboard.
  useEffect(() => {
    if (id) ref.current?.scrollIntoView({ block: "nearest" });
  }, [id]);

  return (
    <li ref={ref} class={reply?.ok ? "step done" : state ? "step current" : "step"}>
      <span class="marker">
        {reply?.ok ? <Check aria-hidden /> : holding ? <Hand aria-hidden /> : state === "running" && <Spinner />}
      </span>
      <div class="stack tight">
        <div>
          <div class="row">
            <h2>{title}</h2>
            <Badge tone={holding ? "warn" : "neutral"}>{holding ? "Held for you" : kind}</Badge>
          </div>
          <p class="muted">{about}</p>
          <p role="status">
            {reply?.ok ? reply.text : reply?.code === "X_DECLINED" && "You declined, so nothing was run."}
          </p>
        </div>
        {holding && <Card key={holding.id} confirmation={holding} focus passphrase={demoPassphrase.value} />}
        {reply && !reply.ok && (
          <div class="row">
            {reply.code !== "X_DECLINED" && <Problem message={reply.text} />}
            <Button focus onClick={onRetry}>
              Try again
            </Button>
          </div>
        )}
        {children}
      </div>
    </li>
  );
}

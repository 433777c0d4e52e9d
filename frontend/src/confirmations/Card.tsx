import { CircleCheck } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Options } from "../api/request";
import { call } from "../api/session";
import type { Confirmation, Terms } from "../api/types";
import { AddPasskey } from "../factor/AddPasskey";
import { FactorForm } from "../factor/FactorForm";
import { AlsoAllow } from "../grants/AlsoAllow";
import { ownersLanguage } from "../language/language";
import { Spoken, translator } from "../language/translate";
import { AnswerBar } from "../summary/AnswerBar";
import { Summary } from "../summary/Summary";
import { Button } from "../ui/Button";
import { Badge, Notice, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { Countdown } from "./Countdown";
import { Ending } from "./Ending";

type Answer = "confirmed" | "declined";

interface Props {
  confirmation: Confirmation;
  /** The host lists it no more, and `confirmation` is how it last stood. */
  ended?: boolean;
  /** The owner came here to answer it, so its factor control takes the keyboard. */
  focus: boolean;
  /** Authorizes enrolment in the demo. */
  passphrase?: string;
  /** What to offer once it is answered. */
  children?: ComponentChildren;
}

/** One confirmation. Key it by id, so that nothing typed for one call reaches another. */
export function Card({ confirmation, ended, focus, passphrase, children }: Props) {
  const t = translator(ownersLanguage());
  const { id, summary, state, strict, factors, waiting } = confirmation;
  const [answer, setAnswer] = useState<Answer>();
  // The state in which an answer was sent, until its reply comes.
  const [sentIn, setSentIn] = useState<Confirmation["state"]>();
  const [answered, setAnswered] = useState(false);
  const [grant, setGrant] = useState<Terms>();
  const status = useRef<HTMLDivElement>(null);
  const declining = useAction();
  const titleId = useId();
  // The list can change before the reply to an answer comes. The form stays until then, or its request would be cut off.
  const shown = sentIn ?? (ended ? "ended" : state);

  // An approval that lapses is asked for again.
  useEffect(() => {
    if (state === "open") setAnswer(undefined);
  }, [state]);

  // The control that had the keyboard is gone. The outcome takes it, where a second Enter does nothing.
  useEffect(() => {
    if (answer && shown !== "open" && document.activeElement === document.body)
      status.current?.focus({ preventScroll: true });
  }, [answer, shown]);

  async function send(given: Answer, options?: Options) {
    setSentIn(state);
    try {
      if (given === "confirmed") await call("confirmation.approve", { id, grant }, options);
      else await call("confirmation.decline", { id }, options);
      setGrant(undefined);
      setAnswer(given);
      setAnswered(true);
    } finally {
      setSentIn(undefined);
    }
  }

  const decline = (
    <Button busy={declining.busy} onClick={() => declining.run(() => send("declined"))}>
      {t("Decline")}
    </Button>
  );

  return (
    <Spoken.Provider value={t.language}>
      <article class="card confirmation" lang={t.language} aria-labelledby={titleId}>
        <header>
          <h2 id={titleId}>{t.host(summary.title)}</h2>
          <p class="row muted small">
            {strict && <Badge tone="warn">{t("Passkey only")}</Badge>}
            {ended ? (
              <span>{t("No longer waiting")}</span>
            ) : (
              <>
                <span class={waiting ? "presence on" : "presence"}>
                  {waiting ? t("The caller is waiting") : t("The caller is not waiting now; it must ask again")}
                </span>
                <Countdown until={confirmation.expires} />
              </>
            )}
          </p>
        </header>
        <Summary summary={summary} />
        <AnswerBar>
          <div ref={status} class="live" role="status" tabIndex={-1}>
            {shown === "ended" && <Ending id={id} />}
            {shown === "approved" && (
              <Notice tone="good" icon={CircleCheck}>
                <strong>{t("Approved.")}</strong> {t("It runs as soon as the caller asks again.")}
              </Notice>
            )}
          </div>
          {shown === "open" && confirmation.grantable && (
            <AlsoAllow confirmation={confirmation} terms={grant} locked={Boolean(sentIn)} onChange={setGrant} />
          )}
          {shown !== "open" ? (
            <div class="row">
              {children}
              <span class="spacer" />
              {shown === "approved" && decline}
            </div>
          ) : factors.length > 0 ? (
            <FactorForm factors={factors} focus={focus && !answered} onFactor={(options) => send("confirmed", options)}>
              {decline}
            </FactorForm>
          ) : (
            <>
              <p>
                {t(
                  "This call needs a passkey, and you have none yet. Adding one approves nothing: you confirm afterwards.",
                )}
              </p>
              <div class="row apart low">
                <AddPasskey passphrase={passphrase} focus={focus} />
                {decline}
              </div>
            </>
          )}
          <Problem message={declining.error} />
        </AnswerBar>
      </article>
    </Spoken.Provider>
  );
}

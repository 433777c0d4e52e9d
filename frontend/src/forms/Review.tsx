import { ArrowLeft, CircleCheck, Send } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Options } from "../api/request";
import type { FormReview, OpenForm } from "../api/types";
import { useAttempt } from "../factor/useAttempt";
import { useT } from "../language/translate";
import { AnswerBar } from "../summary/AnswerBar";
import { Foreign } from "../summary/Foreign";
import { Summary } from "../summary/Summary";
import { Button } from "../ui/Button";
import { Notice, Problem } from "../ui/Notice";
import { useFocus } from "../ui/useFocus";
import { Proof } from "./Proof";

interface Props {
  form: OpenForm;
  review: FormReview;
  /** Makes the preflight, and says whether it passed. */
  onCheck: (options: Options) => Promise<boolean>;
  onConfirm: (options: Options, totp?: string) => Promise<unknown>;
  onBack: () => void;
  /** The buttons that say no. */
  children: ComponentChildren;
}

/** What the values would do. A secret leaves only at a click beneath the name of where it goes. */
export function Review({ form, review: { summary, sends_to }, onCheck, onConfirm, onBack, children }: Props) {
  const t = useT();
  const [passed, setPassed] = useState(false);
  const attempt = useAttempt();
  const unchecked = sends_to.length > 0 && !passed;
  // The keyboard goes to the words and not to the button, where one Enter too many would send or confirm.
  const words = useFocus<HTMLDivElement>();

  async function check(options: Options) {
    setPassed(await onCheck(options));
    words.current?.focus({ preventScroll: true });
  }

  return (
    <div class="confirmation">
      <Summary summary={summary}>
        <div class="row apart">
          <h3>{t("What will be done")}</h3>
          <Button look="quiet" icon={ArrowLeft} onClick={onBack}>
            {t("Change the values")}
          </Button>
        </div>
      </Summary>
      <AnswerBar>
        <div ref={words} class="live" role="status" tabIndex={-1}>
          {unchecked && <Destinations hosts={sends_to} />}
          {passed && (
            <Notice tone="good" icon={CircleCheck}>
              <strong>{t("The check passed.")}</strong> {t("Nothing is stored until you confirm.")}
            </Notice>
          )}
        </div>
        {unchecked || form.method === "user_accept" ? (
          <div class="row">
            <Button
              key={String(unchecked)}
              look="primary"
              busy={attempt.busy}
              onClick={() => attempt.run(unchecked ? check : onConfirm)}
            >
              {unchecked ? t("Send it and check") : t("Confirm")}
            </Button>
            <span class="spacer" />
            {children}
          </div>
        ) : (
          <Proof withCode={form.method === "pin_and_totp"} onProof={onConfirm}>
            {children}
          </Proof>
        )}
        <Problem message={attempt.error} />
      </AnswerBar>
    </div>
  );
}

function Destinations({ hosts }: { hosts: string[] }) {
  const t = useT();
  return (
    <Notice tone="warn" icon={Send}>
      <p>{t("To check your secret, Wicket will send it to:")}</p>
      <ul class="destinations">
        {hosts.map((host, i) => (
          <li key={i}>
            <Foreign text={host} />
          </li>
        ))}
      </ul>
      <p>{t("Go on only if you trust this address with it.")}</p>
    </Notice>
  );
}

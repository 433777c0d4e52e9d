import { browserSupportsWebAuthn } from "@simplewebauthn/browser";
import { Fingerprint } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { languageOf, ownersLanguage } from "../language/language";
import { Spoken, translator, useT } from "../language/translate";
import { AnswerBar } from "../summary/AnswerBar";
import { Summary } from "../summary/Summary";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Notice, Problem, Progress } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { useAction } from "../ui/useAction";
import { type Ceremony, cancel, confirm, enrol, load } from "./ceremony";

type Ending = "Passkey added" | "Confirmed" | "Cancelled";

export function PasskeyPage() {
  const [ceremony, setCeremony] = useState<Ceremony>();
  const [error, setError] = useState<string>();
  const [ending, setEnding] = useState<Ending>();
  const t = translator(languageOf(ceremony?.summary.locale) ?? ownersLanguage());

  useEffect(() => {
    load().then(setCeremony, (failure: Error) => setError(failure.message));
  }, []);
  useEffect(() => {
    if (!ending) return;
    // Long enough to read. A browser may refuse to close a tab that no script opened.
    const timer = setTimeout(() => window.close(), 1200);
    return () => clearTimeout(timer);
  }, [ending]);

  useEffect(() => {
    document.documentElement.lang = t.language;
  }, [t.language]);

  return (
    <Spoken.Provider value={t.language}>
      {ending ? (
        <Panel title={t(ending)} about={t("You can close this tab and go back to Wicket.")} />
      ) : ceremony ? (
        <Prompt ceremony={ceremony} onEnd={setEnding} />
      ) : (
        <Panel title="Wicket">{error ? <Problem message={error} /> : <Progress>{t("Loading…")}</Progress>}</Panel>
      )}
    </Spoken.Provider>
  );
}

function Prompt({ ceremony: { kind, summary }, onEnd }: { ceremony: Ceremony; onEnd: (ending: Ending) => void }) {
  const t = useT();
  const [code, setCode] = useState("");
  const attempt = useAction();
  const cancelling = useAction();
  const supported = browserSupportsWebAuthn();

  async function begin() {
    await (kind === "enrol" ? enrol(code.replace(/\s/g, "")) : confirm());
    onEnd(kind === "enrol" ? "Passkey added" : "Confirmed");
  }

  async function giveUp() {
    // If the port has closed already, the ceremony is over all the same.
    await cancel().catch(() => {});
    onEnd("Cancelled");
  }

  return (
    <Panel
      wide
      title={t.host(summary.title)}
      about={kind === "confirm" ? t("Your passkey confirms exactly this, once.") : undefined}
    >
      <Form class="card confirmation" onSubmit={() => attempt.run(begin)}>
        <Summary summary={summary} />
        <AnswerBar>
          {!supported && (
            <>
              <Notice tone="warn">
                {t("This browser cannot use passkeys. Open this address in Chrome, Edge, Firefox or Safari.")}
              </Notice>
              <Copyable name="address" text={location.href} />
            </>
          )}
          {supported && kind === "enrol" && (
            <Field
              label={t("Code")}
              hint={t("The six digits shown in Wicket.")}
              mono
              numeric
              focus
              value={code}
              onInput={setCode}
            />
          )}
          <Problem message={attempt.error} />
          <div class="row apart">
            {supported && (
              <Button submit look="primary" icon={Fingerprint} busy={attempt.busy}>
                {kind === "enrol" ? t("Create passkey") : t("Confirm with passkey")}
              </Button>
            )}
            <Button busy={cancelling.busy} onClick={() => cancelling.run(giveUp)}>
              {t("Cancel")}
            </Button>
          </div>
        </AnswerBar>
      </Form>
    </Panel>
  );
}

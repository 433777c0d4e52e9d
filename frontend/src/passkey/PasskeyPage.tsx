import { browserSupportsWebAuthn } from "@simplewebauthn/browser";
import { Fingerprint } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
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

export function PasskeyPage() {
  const [ceremony, setCeremony] = useState<Ceremony>();
  const [error, setError] = useState<string>();
  const [ending, setEnding] = useState<string>();

  useEffect(() => {
    load().then(setCeremony, (failure: Error) => setError(failure.message));
  }, []);
  useEffect(() => {
    if (!ending) return;
    // Long enough to read. A browser may refuse to close a tab that no script opened.
    const timer = setTimeout(() => window.close(), 1200);
    return () => clearTimeout(timer);
  }, [ending]);

  if (ending) return <Panel title={ending} about="You can close this tab and go back to Wicket." />;
  if (!ceremony)
    return <Panel title="Wicket">{error ? <Problem message={error} /> : <Progress>Loading…</Progress>}</Panel>;
  return <Prompt ceremony={ceremony} onEnd={setEnding} />;
}

function Prompt({ ceremony: { kind, summary }, onEnd }: { ceremony: Ceremony; onEnd: (ending: string) => void }) {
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
      title={summary.title}
      about={kind === "confirm" ? "Your passkey confirms exactly this, once." : undefined}
    >
      <Form class="card confirmation" onSubmit={() => attempt.run(begin)}>
        <Summary summary={summary} />
        <AnswerBar>
          {!supported && (
            <>
              <Notice tone="warn">
                This browser cannot use passkeys. Open this address in Chrome, Edge, Firefox or Safari.
              </Notice>
              <Copyable name="address" text={location.href} />
            </>
          )}
          {supported && kind === "enrol" && (
            <Field
              label="Code"
              hint="The six digits shown in Wicket."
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
                {kind === "enrol" ? "Create passkey" : "Confirm with passkey"}
              </Button>
            )}
            <Button busy={cancelling.busy} onClick={() => cancelling.run(giveUp)}>
              Cancel
            </Button>
          </div>
        </AnswerBar>
      </Form>
    </Panel>
  );
}

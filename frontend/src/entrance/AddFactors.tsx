import { Check } from "lucide-preact";
import { call } from "../api/session";
import { useQuery } from "../api/useQuery";
import { AddPasskey } from "../factor/AddPasskey";
import { useNewSecret } from "../factor/useNewSecret";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Notice, Problem } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { firstPassphrase } from "./arrival";

/** The step of first run that follows the recovery key. */
export function AddFactors({ passphrase }: { passphrase: string }) {
  const factors = useQuery("factor.list", {}, "policy").data;
  const hasPasskey = Boolean(factors?.passkeys.length);
  const hasPin = factors?.pin === "set";

  return (
    <Panel
      step="Step 3 of 4"
      title="Choose how you confirm"
      about="Add either or both. You can change them in Settings."
    >
      <div class="card padded">
        <Section title="Passkey" about="Your fingerprint, phone or security key. Strict tools accept nothing else.">
          {hasPasskey ? <Done>Passkey added.</Done> : <AddPasskey passphrase={passphrase} />}
        </Section>
      </div>
      <div class="card padded">
        <Section title="PIN" about="Quicker to type than the passphrase. It never unlocks the vault.">
          {hasPin ? <Done>PIN set.</Done> : <FirstPin passphrase={passphrase} />}
        </Section>
      </div>
      <Button
        look={hasPasskey || hasPin ? "primary" : "quiet"}
        focus={hasPasskey || hasPin}
        onClick={() => {
          firstPassphrase.value = "";
        }}
      >
        {hasPasskey || hasPin ? "Continue" : "Skip for now"}
      </Button>
    </Panel>
  );
}

function FirstPin({ passphrase }: { passphrase: string }) {
  const action = useAction();
  const pin = useNewSecret("PIN", { label: "New PIN", twice: false, focus: false });
  const save = () => call("pin.set", { pin: pin.value }, { factor: { kind: "passphrase", secret: passphrase } });
  return (
    <Form class="stack tight" onSubmit={() => pin.check() && action.run(save)}>
      <div class="beside">
        {pin.fields}
        <Button submit busy={action.busy}>
          Set PIN
        </Button>
      </div>
      <Problem message={action.error} />
    </Form>
  );
}

function Done({ children }: { children: string }) {
  return (
    <Notice tone="good" icon={Check}>
      <span role="status">{children}</span>
    </Notice>
  );
}

import { useState } from "preact/hooks";
import { request } from "../api/request";
import { openSession } from "../api/session";
import { useNewSecret } from "../factor/useNewSecret";
import { navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { useAction } from "../ui/useAction";
import { recoveryKey } from "./arrival";

export function Recover({ onBack }: { onBack: () => void }) {
  const [key, setKey] = useState("");
  const passphrase = useNewSecret("passphrase", { label: "New passphrase", focus: false });
  const action = useAction();

  async function recover() {
    const reply = await request("recover", { recovery_key: key.trim(), passphrase: passphrase.value });
    navigate("confirmations");
    openSession(reply.token);
    recoveryKey.value = reply.recovery_key;
  }

  return (
    <Panel title="Recover your vault" about="The recovery key sets a new passphrase. You then get a new key.">
      <Form onSubmit={() => passphrase.check() && action.run(recover)}>
        <Field label="Recovery key" mono focus value={key} onInput={setKey} />
        {passphrase.fields}
        <Problem message={action.error} />
        <Button submit look="primary" busy={action.busy}>
          Set the passphrase
        </Button>
      </Form>
      <Button look="quiet" onClick={onBack}>
        Back
      </Button>
    </Panel>
  );
}

import { request } from "../api/request";
import { openSession } from "../api/session";
import { useNewSecret } from "../factor/useNewSecret";
import { navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { useAction } from "../ui/useAction";
import { firstPassphrase, recoveryKey } from "./arrival";
import { useSetupCode } from "./useSetupCode";

export function Setup() {
  const action = useAction();
  const code = useSetupCode(Boolean(action.error));
  const passphrase = useNewSecret("passphrase", { label: "Passphrase", focus: code.given });

  async function create() {
    const reply = await request("setup", { code: code.value, passphrase: passphrase.value });
    navigate("move-in", "first");
    openSession(reply.token);
    recoveryKey.value = reply.recovery_key;
    firstPassphrase.value = passphrase.value;
  }

  return (
    <Panel
      step="Step 1 of 4"
      title="Welcome to Wicket"
      about="Choose the passphrase that encrypts your vault. A few unrelated words work well."
    >
      <Form onSubmit={() => passphrase.check() && action.run(create)}>
        {code.field}
        {passphrase.fields}
        <Problem message={action.error} />
        <Button submit look="primary" busy={action.busy}>
          Create the vault
        </Button>
      </Form>
      {!code.given && (
        <p class="about centre">
          No code? Run <code>wicket init</code> in a terminal instead.
        </p>
      )}
    </Panel>
  );
}

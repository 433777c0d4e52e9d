import { request } from "../api/request";
import { openSession } from "../api/session";
import { useSetupCode } from "../entrance/useSetupCode";
import { useNewSecret } from "../factor/useNewSecret";
import { navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { useAction } from "../ui/useAction";
import { demoPassphrase } from "./story";

export function Welcome() {
  const action = useAction();
  const code = useSetupCode(Boolean(action.error));
  const pin = useNewSecret("PIN", { label: "Choose a PIN", twice: false, focus: code.given });

  async function start() {
    const { token, passphrase } = await request("demo.start", { code: code.value, pin: pin.value });
    navigate("guide");
    openSession(token);
    demoPassphrase.value = passphrase;
  }

  return (
    <Panel
      title="Try Wicket"
      about="Wicket stands between AI assistants and your tools. They never see your secrets, and nothing with a side effect runs until you confirm it."
    >
      <Form onSubmit={() => pin.check() && action.run(start)}>
        {code.field}
        {pin.fields}
        <Problem message={action.error} />
        <Button submit look="primary" busy={action.busy}>
          Start the demo
        </Button>
      </Form>
      <p class="about centre">Everything here is a sample, and is thrown away afterwards.</p>
    </Panel>
  );
}

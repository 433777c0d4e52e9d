import { Hourglass } from "lucide-preact";
import { useState } from "preact/hooks";
import { request } from "../api/request";
import { openSession } from "../api/session";
import type { Status } from "../api/types";
import { navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { useAction } from "../ui/useAction";
import { callsDueBy } from "./arrival";
import { Recover } from "./Recover";

export function Unlock({ status }: { status: Status }) {
  const [passphrase, setPassphrase] = useState("");
  const [recovering, setRecovering] = useState(false);
  const action = useAction();

  async function unlock() {
    const { token } = await request("unlock", { passphrase });
    navigate("confirmations");
    openSession(token);
    if (status.waiting > 0) callsDueBy.value = Date.now() + 3000;
  }

  if (recovering) return <Recover onBack={() => setRecovering(false)} />;
  return (
    <Panel
      title={status.locked ? "Unlock Wicket" : "Sign in to Wicket"}
      about={status.locked ? "Nothing runs while it is locked." : "Wicket is running. Show that it is you."}
    >
      <div class="live" role="status">
        {status.waiting > 0 && (
          <Notice tone="good" icon={Hourglass}>
            {count(status.waiting, "call is", "calls are")} waiting.
          </Notice>
        )}
      </div>
      <Form onSubmit={() => action.run(unlock)}>
        <Field
          label="Passphrase"
          type="password"
          autocomplete="current-password"
          hint={status.demo && "The demo’s passphrase is printed in the terminal."}
          error={action.error}
          focus
          value={passphrase}
          onInput={setPassphrase}
        />
        <Button submit look="primary" busy={action.busy}>
          {status.locked ? "Unlock" : "Sign in"}
        </Button>
      </Form>
      <Button look="quiet" onClick={() => setRecovering(true)}>
        Use the recovery key
      </Button>
    </Panel>
  );
}

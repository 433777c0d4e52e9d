import { Play } from "lucide-preact";
import type { Confirmation } from "../api/types";
import { href } from "../shell/route";
import { Button } from "../ui/Button";
import { Screen } from "../ui/Screen";
import { Payment } from "./Payment";
import { Step } from "./Step";
import { demoPassphrase, play, progress, succeeded } from "./story";

export function Guide({ confirmations }: { confirmations: Confirmation[] }) {
  const held = (tool: string) => confirmations.find((confirmation) => confirmation.tool === tool);
  return (
    <Screen
      title="Settle an overdue invoice"
      about="A sample assistant has been given this job. Watch what Wicket lets through, and what it holds for you."
    >
      {!progress.value.look && (
        <div class="row">
          <Button look="primary" icon={Play} focus onClick={() => play("look", "prepare", "send")}>
            Start the assistant
          </Button>
        </div>
      )}
      <ol class="steps">
        <Step
          step="look"
          title="Find the invoice"
          kind="Read"
          about="Looking changes nothing, so it runs at once."
          onRetry={() => play("look", "prepare", "send")}
        />
        <Step
          step="prepare"
          title="Prepare the payment"
          kind="Prepare"
          about="A draft moves no money, so it runs at once too."
          onRetry={() => play("prepare", "send")}
        />
        <Step
          step="send"
          title="Tell the supplier"
          kind="Action"
          about="A message cannot be taken back, so Wicket holds it until you confirm with your PIN."
          held={held("send_message")}
          onRetry={() => play("send")}
        />
        <Payment reached={succeeded("send")} />
      </ol>
      {succeeded("send") && (
        <div class="finale card padded row apart">
          <p>
            <strong>You confirmed your first action.</strong> Every call left a record.
          </p>
          <a class="button plain" href={href("activity")}>
            See the records
          </a>
        </div>
      )}
      {demoPassphrase.value && (
        <p class="about">
          If Wicket asks for it, the demo’s passphrase is <code class="whole">{demoPassphrase.value}</code>
        </p>
      )}
    </Screen>
  );
}

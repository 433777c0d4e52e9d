import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { firstPassphrase, recoveryKey } from "./arrival";

export function RecoveryKey({ value }: { value: string }) {
  const first = Boolean(firstPassphrase.value);
  return (
    <Panel
      step={first ? "Step 2 of 4" : undefined}
      title={first ? "Save your recovery key" : "Save your new recovery key"}
      about={`It is the only way in if you forget your passphrase. ${first ? "" : "The old key no longer works."}`}
    >
      <Copyable name="recovery key" text={value} />
      <Notice tone="warn">It is shown only now. Keep it away from this computer, where no agent can read it.</Notice>
      <Button
        look="primary"
        onClick={() => {
          recoveryKey.value = "";
        }}
      >
        I have saved it
      </Button>
    </Panel>
  );
}

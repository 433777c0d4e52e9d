import { useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { Copyable } from "../ui/Copyable";
import { FormDialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { Loaded } from "../ui/Screen";

export function Checkpoint({ onVerify, onClose }: { onVerify: (checkpoint: string) => void; onClose: () => void }) {
  const query = useQuery("record.checkpoint", {});
  const [earlier, setEarlier] = useState("");
  return (
    <FormDialog
      title="Checkpoint"
      verb="Verify against it"
      wide
      onSubmit={async () => onVerify(earlier)}
      onClose={onClose}
    >
      <p class="muted">
        Keep this away from this computer. Later, it shows whether someone has put an older copy of Wicket’s data back.
        It holds no secret.
      </p>
      <Loaded query={query}>{(now) => <Copyable name="the checkpoint" text={JSON.stringify(now, null, 1)} />}</Loaded>
      <TextField label="An earlier checkpoint" rows={3} value={earlier} onInput={setEarlier} />
    </FormDialog>
  );
}

import { useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { count } from "../ui/format";
import { Section } from "../ui/Screen";

export function Retention() {
  const saved = useQuery("retention.get", {}, "policy").data;
  const [editing, setEditing] = useState(false);
  if (!saved) return null;
  return (
    <Section
      title="Retention of the log"
      about={
        saved.days
          ? `Records keep their values and results for ${count(saved.days, "day")}. Who did what, and when, stays.`
          : "Records are kept whole, for ever."
      }
      actions={<Button onClick={() => setEditing(true)}>Change retention</Button>}
    >
      {editing && <Editor saved={saved.days} onClose={() => setEditing(false)} />}
    </Section>
  );
}

function Editor({ saved, onClose }: { saved: number; onClose: () => void }) {
  const [drops, setDrops] = useState(saved > 0);
  const [days, setDays] = useState(String(saved || 90));
  const save = () => authorize("retention.set", { days: drops ? Number(days) : 0 });
  return (
    <FormDialog title="Retention" verb="Save" danger={drops} onSubmit={save} onClose={onClose}>
      <Checkbox
        checked={drops}
        onChange={setDrops}
        hint="They lose their values and results for good, and the log can still be verified. Chats, agents’ runs and backups are left as they are."
      >
        Drop the details of old records
      </Checkbox>
      {drops && <Field label="Days to keep them" numeric pattern="[1-9][0-9]{0,4}" value={days} onInput={setDays} />}
    </FormDialog>
  );
}

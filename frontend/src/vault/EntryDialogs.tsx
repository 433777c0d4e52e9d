import { useState } from "preact/hooks";
import type { Entry } from "../api/types";
import { authorize } from "../factor/authorize";
import { Checkbox } from "../ui/Choice";
import { Copyable } from "../ui/Copyable";
import { Dialog, FormDialog } from "../ui/Dialog";
import { Field, SecretField } from "../ui/Field";
import { Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";

export function AddEntry({ existing, onClose }: { existing: Entry[]; onClose: () => void }) {
  const [name, setName] = useState("");
  const [value, setValue] = useState("");

  async function add() {
    // entry.set would replace the other entry's value.
    if (existing.some((entry) => entry.name === name.trim())) {
      throw new Error(`There is already an entry called ${name.trim()}. Edit that one, or choose another name.`);
    }
    await authorize("entry.set", { name: name.trim(), value });
  }

  return (
    <FormDialog title="Add an entry" verb="Add" onSubmit={add} onClose={onClose}>
      <Field label="Name" placeholder="github-token" focus value={name} onInput={setName} />
      <SecretField label="Value" value={value} onInput={setValue} />
    </FormDialog>
  );
}

export function EditEntry({ entry: { name, exempt }, onClose }: { entry: Entry; onClose: () => void }) {
  const [value, setValue] = useState("");
  const exemption = useAction();
  return (
    <FormDialog
      title={`Edit ${name}`}
      verb="Replace the value"
      onSubmit={() => authorize("entry.set", { name, value })}
      onClose={onClose}
    >
      <SecretField label="New value" focus value={value} onInput={setValue} />
      <Checkbox
        checked={exempt}
        hint="Only for a value that is a common word: clients will then see it. This applies at once."
        onChange={(checked) => exemption.run(() => authorize("entry.exempt", { name, exempt: checked }))}
      >
        Exempt from redaction
      </Checkbox>
      <Problem message={exemption.error} />
    </FormDialog>
  );
}

export function Revealed({ name, value, onClose }: { name: string; value: string; onClose: () => void }) {
  return (
    <Dialog title={name} onClose={onClose}>
      <Copyable name="value" text={value} />
      <p class="about">Other programs on this computer can read what you copy.</p>
    </Dialog>
  );
}

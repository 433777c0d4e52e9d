import { useState } from "preact/hooks";
import type { Access } from "../api/types";
import { authorize } from "../factor/authorize";
import { Checkbox } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { AccessFields } from "./AccessFields";
import { Connect, type Credential } from "./Connect";

/** Adds a client, and shows its token. `onAdded` follows once the owner has put that away. */
export function NewClient({ onAdded, onClose }: { onAdded?: () => void; onClose: () => void }) {
  const [added, setAdded] = useState<Credential>();
  function finish() {
    onClose();
    onAdded?.();
  }
  return added ? <Connect credential={added} onClose={finish} /> : <AddClient onAdded={setAdded} onClose={onClose} />;
}

function AddClient({ onAdded, onClose }: { onAdded: (credential: Credential) => void; onClose: () => void }) {
  const [name, setName] = useState("");
  const plain = { compact: false, forms: false, apps: false };
  const [access, setAccess] = useState<Access>({ pools: [], ...plain });
  const [external, setExternal] = useState(false);
  const kind = external ? "a2a" : "";
  async function add() {
    const added = await authorize("client.add", { name: name.trim(), kind, ...access, ...(external && plain) });
    onAdded({ ...added, external });
    return false; // the token takes this dialog's place
  }
  return (
    <FormDialog title="Add a client" verb="Add" onSubmit={add} onClose={onClose}>
      <Field
        label="Name"
        hint="You will see it on each confirmation and record."
        placeholder="claude-desktop"
        focus
        value={name}
        onInput={setName}
      />
      <Checkbox
        checked={external}
        hint="It calls no tool itself. It gives tasks to your agents over A2A, within its own pools."
        onChange={setExternal}
      >
        External agent
      </Checkbox>
      <AccessFields access={access} kind={kind} onChange={setAccess} />
    </FormDialog>
  );
}

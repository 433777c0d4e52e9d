import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Entry, FieldEdit } from "../api/types";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Checkbox, optionsOf, Segments } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { hideCodes } from "./Code";
import { type Draft, DraftField } from "./DraftField";

const shapes = { key: "API key", login: "Login", totp: "One-time codes" };
const templates: Record<keyof typeof shapes, Draft[]> = {
  key: [{ id: 0, name: "value", kind: "secret", value: "" }],
  login: [
    { id: 1, name: "username", kind: "plain", value: "" },
    { id: 2, name: "password", kind: "secret", value: "" },
    { id: 3, name: "totp", kind: "totp", value: "", optional: true },
  ],
  totp: [{ id: 4, name: "totp", kind: "totp", value: "" }],
};

/** Adds an entry, or edits the one given. A secret that is left empty stays as it is. */
export function EntryForm({ entry, onClose }: { entry?: Entry; onClose: () => void }) {
  const [name, setName] = useState(entry?.name ?? "");
  const [shape, setShape] = useState<keyof typeof shapes>("key");
  const [before] = useState(entry?.fields ?? []);
  const [drafts, setDrafts] = useState<Draft[]>(
    entry ? before.map((field, id) => ({ id, value: "", optional: !field.value, ...field })) : templates.key,
  );

  function reshape(next: keyof typeof shapes) {
    setShape(next);
    setDrafts([...templates[next], ...drafts.filter(({ custom }) => custom)]);
  }

  function add() {
    const id = Math.max(100, ...drafts.map((draft) => draft.id)) + 1;
    setDrafts([...drafts, { id, name: "", kind: "secret", value: "", custom: true }]);
  }

  async function save() {
    const names = drafts.map((draft) => draft.name.trim());
    if (new Set(names).size < names.length || names.includes("")) throw new Error("Give each field a name of its own.");
    const fields: FieldEdit[] = [
      ...before.filter((old) => !names.includes(old.name)).map((old) => ({ name: old.name, remove: true as const })),
      ...drafts
        .map(({ name, kind, value }) => ({ name: name.trim(), kind, value }))
        .filter(
          (now) =>
            now.value &&
            !before.some((old) => (["name", "kind", "value"] as const).every((key) => old[key] === now[key])),
        ),
    ];
    if (fields.length > 0) await authorize("entry.edit", { name: name.trim(), fields, new: !entry });
    hideCodes();
  }

  return (
    <FormDialog
      title={entry ? `Edit ${name}` : "Add an entry"}
      verb={entry ? "Save" : "Add"}
      onSubmit={save}
      onClose={onClose}
    >
      {!entry && (
        <>
          <div class="row">
            <Segments label="Kind of entry" value={shape} options={optionsOf(shapes)} onChange={reshape} />
          </div>
          <Field label="Name" placeholder="github-token" focus value={name} onInput={setName} />
        </>
      )}
      {drafts.map((draft, i) => (
        <DraftField
          key={draft.id}
          draft={draft}
          stored={Boolean(entry) && !draft.custom}
          focus={draft.custom || (Boolean(entry) && i === 0)}
          onChange={(change) => setDrafts(drafts.map((each) => (each === draft ? { ...draft, ...change } : each)))}
          onRemove={drafts.length > 1 ? () => setDrafts(drafts.filter((each) => each !== draft)) : undefined}
        />
      ))}
      <div class="row">
        <Button icon={Plus} onClick={add}>
          Add a field
        </Button>
      </div>
      {entry && <Exemption entry={entry} />}
      {entry && entry.servers.length > 0 && <p class="about">Saving restarts {entry.servers.join(", ")}.</p>}
    </FormDialog>
  );
}

function Exemption({ entry: { name, exempt } }: { entry: Entry }) {
  const action = useAction();
  return (
    <>
      <Checkbox
        checked={exempt}
        hint="Only for a value that is a common word: clients will then see it. This applies at once."
        onChange={(checked) => action.run(() => authorize("entry.exempt", { name, exempt: checked }))}
      >
        Exempt from redaction
      </Checkbox>
      <Problem message={action.error} />
    </>
  );
}

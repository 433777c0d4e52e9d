import { useState } from "preact/hooks";
import type { Model } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Select } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { Field, SecretField } from "../ui/Field";
import { liveNames } from "../vault/entries";
import { freeName } from "./names";

interface Props {
  models: Model[];
  /** The one to change. */
  model?: Model;
  onClose: () => void;
}

/** Stands for an entry that is yet to be made. No entry can have this name. */
const newEntry = "+";

export function ModelDialog({ models, model, onClose }: Props) {
  const entries = useQuery("entry.list", {}, "policy").data ?? [];
  const [draft, setDraft] = useState({
    ...(model ?? { name: "", url: "", id: "", key: newEntry }),
    secret: "",
    context: String(model?.context ?? ""),
    patience: String(model?.patience ?? ""),
  });
  const bind = (part: keyof typeof draft) => ({
    value: draft[part],
    onInput: (value: string) => setDraft((draft) => ({ ...draft, [part]: value })),
  });
  const name = draft.name.trim() || freeName(draft.id, models);
  // Its present key may be in the trash, or one field of an entry.
  const keys = [...new Set([...liveNames(entries), model?.key ?? ""])].filter(Boolean);

  function save() {
    if (!model && models.some((other) => other.name === name))
      throw new Error(`There is already a model named ${name}. Choose another name.`);
    const secret = draft.key === newEntry ? draft.secret.trim() : "";
    return authorize("model.set", {
      name,
      url: draft.url,
      id: draft.id.trim(),
      key: secret ? freeName(`${name}-key`, entries) : draft.key.replace(newEntry, ""),
      new_key: secret,
      context: Math.round(Number(draft.context)),
      patience: Math.round(Number(draft.patience)),
    });
  }

  return (
    <FormDialog
      title={model ? `Edit ${model.name}` : "Add an endpoint"}
      verb={model ? "Save" : "Add"}
      onSubmit={save}
      onClose={onClose}
    >
      <Field
        label="URL"
        hint="Your messages and the results of tools are sent there."
        placeholder="https://api.example.com/v1"
        keyboard="url"
        mono
        focus
        {...bind("url")}
      />
      <Field label="Model ID" hint="The endpoint’s own name for the model." mono {...bind("id")} />
      {(model || entries.length > 0) && (
        <Select
          label="Key"
          value={draft.key}
          options={[
            { value: newEntry, label: "A new key" },
            { value: "", label: "No key" },
            ...keys.map((key) => ({ value: key, label: `${key}, from the vault` })),
          ]}
          onChange={bind("key").onInput}
        />
      )}
      {draft.key === newEntry && (
        <SecretField
          label="API key"
          hint="It is kept in the vault. Leave it empty if the endpoint needs none."
          optional
          submits
          {...bind("secret")}
        />
      )}
      <details class="more-fields">
        <summary>More</summary>
        <div class="stack">
          {!model && <Field label="Name in Wicket" placeholder={name} optional {...bind("name")} />}
          <div class="columns">
            <Field label="Context" hint="In tokens." placeholder="16384" type="number" optional {...bind("context")} />
            <Field
              label="Patience"
              hint="Seconds of silence before Wicket gives up."
              placeholder="120"
              type="number"
              optional
              {...bind("patience")}
            />
          </div>
        </div>
      </details>
    </FormDialog>
  );
}

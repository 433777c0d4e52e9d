// What the editors of agents and of schedules share.

import { Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Dashboard, Model } from "../api/types";
import { authorize } from "../factor/authorize";
import { abandon, href, navigate } from "../shell/route";
import { Unsaved } from "../shell/Unsaved";
import { Button } from "../ui/Button";
import { named, Select } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { Screen, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";

export interface EditorProps {
  /** Of the one to change. With none, the editor makes a new one. */
  name?: string;
  fleet: Dashboard;
  models: Model[];
}

export const back = { href: href("agents"), label: "Agents" };

export const durationField = { pattern: String.raw`(\d+(\.\d+)?[hms])+`, hint: "Such as 90s, 10m or 23h." };

/** A draft, a way to change parts of it, the props of a field for each part that is text, and whether it has changed. */
export function useDraft<T>(first: () => T) {
  const [original] = useState(first);
  const [draft, setDraft] = useState(original);
  const set = (change: Partial<T>) => setDraft((before) => ({ ...before, ...change }));
  const bind = (part: { [K in keyof T]: string extends T[K] ? K : never }[keyof T]) => ({
    value: draft[part] as string,
    onInput: (value: string) => set({ [part]: value } as Partial<T>),
  });
  return { draft, set, bind, changed: JSON.stringify(draft) !== JSON.stringify(original) };
}

interface Props extends EditorProps {
  noun: "agent" | "schedule";
  about: string;
  /** What removing it does. */
  removal: string;
  changed: boolean;
  identity: { name: string; model: string };
  onIdentity: (change: { name: string } | { model: string }) => void;
  /** The fields that follow its name and model. */
  opening: ComponentChildren;
  onSave: () => Promise<unknown>;
  children: ComponentChildren;
}

export function Editor({ noun, name, fleet, models, identity, onIdentity, ...props }: Props) {
  const saving = useAction();
  const [removing, setRemoving] = useState(false);
  const leave = () => abandon("agents");
  const modelNames = [...new Set([...models.map((model) => model.name), identity.model])];

  async function save() {
    // Saving would replace it.
    if (!name && fleet[`${noun}s`].some((other) => other.name === identity.name.trim()))
      throw new Error(`Another ${noun} has that name. Choose a different one.`);
    await props.onSave();
    leave();
  }

  return (
    <Screen
      title={name ?? `New ${noun}`}
      about={props.about}
      back={back}
      actions={
        name && (
          <Button icon={Trash2} onClick={() => setRemoving(true)}>
            Remove
          </Button>
        )
      }
    >
      <Form class="stack loose editor" onSubmit={() => saving.run(save)}>
        <div class="card padded stack">
          <div class="columns">
            <Field
              label="Name"
              readOnly={Boolean(name)}
              focus={!name}
              value={identity.name}
              onInput={(name) => onIdentity({ name })}
            />
            <Select
              label="Model"
              value={identity.model}
              options={named(modelNames)}
              onChange={(model) => onIdentity({ model })}
            />
          </div>
          {props.opening}
        </div>
        {props.children}
        <footer class="row end">
          <Problem message={saving.error} />
          <div class="row">
            <Button onClick={() => navigate("agents")}>Cancel</Button>
            <Button submit look="primary" busy={saving.busy}>
              Save {noun}
            </Button>
          </div>
        </footer>
      </Form>
      {props.changed && <Unsaved />}
      {removing && name && (
        <FormDialog
          title={`Remove ${name}?`}
          verb={`Remove ${noun}`}
          danger
          onSubmit={() => authorize(`${noun}.remove`, { name }).then(leave)}
          onClose={() => setRemoving(false)}
        >
          <p>{props.removal}</p>
        </FormDialog>
      )}
    </Screen>
  );
}

export function Part({ title, about, children }: { title: string; about?: string; children: ComponentChildren }) {
  return (
    <Section title={title} about={about}>
      <div class="card padded stack">{children}</div>
    </Section>
  );
}

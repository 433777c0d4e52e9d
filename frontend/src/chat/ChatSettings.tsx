import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Client, Model, ChatSettings as Settings, Tool } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";
import { PoolChoice } from "../clients/Pools";
import { authorize } from "../factor/authorize";
import { href } from "../shell/route";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Checkbox, optionsOf, Select } from "../ui/Choice";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { Loaded, Screen, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { AddModel } from "./AddModel";
import { ModelItem } from "./ModelItem";

export function ChatSettings({ models }: { models: Query<Model[]> }) {
  const settings = useQuery("chat.settings", {}, "policy");
  const client = useQuery("client.list", {}, "policy").data?.find(({ kind }) => kind === "chat");
  return (
    <Screen title="Chat settings" back={{ href: href("chat"), label: "Chat" }}>
      <Section title="Models">
        <Loaded query={models}>
          {(list) => (
            <>
              {list.length > 0 && (
                <ul class="card list" aria-label="Models">
                  {list.map((model) => (
                    <ModelItem key={model.name} model={model} models={list} />
                  ))}
                </ul>
              )}
              <AddModel models={list} />
            </>
          )}
        </Loaded>
      </Section>
      <Section title="Turns and views">
        <Loaded query={settings}>{(saved) => <Turns saved={saved} />}</Loaded>
      </Section>
      {client && (
        <Section title="Tools" about="Chat is the client named “chat”. Its grants are in Clients.">
          <Reach client={client} />
        </Section>
      )}
    </Screen>
  );
}

const displays = optionsOf({ inline: "In line", fullscreen: "Full screen", pip: "Picture in picture" });

/** The host also wants a result schema, and says so if there is none. */
function mayDerive({ routed, view, policy: { mcpletType, auth, visibility } }: Tool): boolean {
  return routed && view && mcpletType === "read" && !auth && Boolean(visibility?.includes("app"));
}

function Turns({ saved }: { saved: Settings }) {
  const tools = useQuery("tool.list", {}, "policy").data ?? [];
  const [draft, setDraft] = useState<Partial<Omit<Settings, "max_steps">> & { steps?: string }>({});
  const { steps = String(saved.max_steps), display = saved.display, derived = saved.derived } = draft;
  const offered = tools.filter(mayDerive).map(({ alias }) => alias);
  const save = () => authorize("chat.settings.set", { max_steps: Math.round(Number(steps)), display, derived });
  return (
    <Saving what="turns and views" draft={draft} onSave={save}>
      <div class="columns">
        <Field
          label="Steps in a turn"
          hint="How often the model may reply before it needs a word from you: 1 to 100."
          type="number"
          value={steps}
          onInput={(steps) => setDraft({ ...draft, steps })}
        />
        <Select
          label="Show views"
          hint="Where a tool does not say how."
          value={display || "fullscreen"}
          options={displays}
          onChange={(display) => setDraft({ ...draft, display })}
        />
      </div>
      <fieldset class="stack tight">
        <legend>Derived results</legend>
        {[...new Set([...offered, ...saved.derived])].map((alias) => (
          <Checkbox
            key={alias}
            checked={derived.includes(alias)}
            onChange={(on) =>
              setDraft({ ...draft, derived: on ? [...derived, alias] : derived.filter((a) => a !== alias) })
            }
          >
            <Foreign text={alias} />
          </Checkbox>
        ))}
        <p class="about">
          {offered.length === 0 && "No tool can take one yet: it must be a read with a view and a result schema. "}
          The model may fill a chosen tool’s open view with a result of its own making, which can be wrong.
        </p>
      </fieldset>
    </Saving>
  );
}

function Reach({ client: { name, pools } }: { client: Client }) {
  const [draft, setDraft] = useState<string[]>();
  const save = () => authorize("client.set", { name, pools: draft ?? pools });
  return (
    <Saving what="chat’s pools" draft={draft} onSave={save}>
      <PoolChoice chosen={draft ?? pools} onChange={setDraft} />
    </Saving>
  );
}

interface SavingProps {
  what: string;
  /** A new value for each change. */
  draft: unknown;
  onSave: () => Promise<unknown>;
  children: ComponentChildren;
}

function Saving({ what, draft, onSave, children }: SavingProps) {
  const [sent, setSent] = useState<unknown>(null);
  const action = useAction();
  return (
    <Form class="card padded stack" onSubmit={() => action.run(() => onSave().then(() => setSent(draft)))}>
      {children}
      <Problem message={action.error} />
      <div class="row end">
        <Button submit label={`Save ${what}`} busy={action.busy}>
          <span aria-live="polite">{sent === draft ? "Saved" : "Save"}</span>
        </Button>
      </div>
    </Form>
  );
}

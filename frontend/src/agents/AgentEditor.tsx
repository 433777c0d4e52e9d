import { useQuery } from "../api/useQuery";
import { PoolChoice } from "../clients/Pools";
import { authorize } from "../factor/authorize";
import { Checklist } from "../ui/Checklist";
import { Field, TextField } from "../ui/Field";
import { Loaded, Screen } from "../ui/Screen";
import { draftOf, firstText, textOf } from "./definition";
import { back, durationField, Editor, type EditorProps, Part, useDraft } from "./Editor";
import { Steps } from "./Steps";

export function AgentEditor(props: EditorProps) {
  if (props.name) return <Stored {...props} name={props.name} />;
  return <AgentForm {...props} text={firstText(props.models[0]?.name ?? "")} />;
}

function Stored(props: EditorProps & { name: string }) {
  const stored = useQuery("agent.show", { name: props.name });
  if (stored.data) return <AgentForm {...props} text={stored.data.text} />;
  return (
    <Screen title={props.name} back={back}>
      <Loaded query={stored}>{() => null}</Loaded>
    </Screen>
  );
}

function AgentForm({ text, ...props }: EditorProps & { text: string }) {
  const { draft, set, bind, changed } = useDraft(() => draftOf(text));
  const others = props.fleet.agents.map(({ name }) => name).filter((name) => name !== props.name);
  return (
    <Editor
      {...props}
      noun="agent"
      about="A model with a prompt, and the tools that you let it use."
      removal="Its runs under way are cancelled, and its grants end. Its past runs stay."
      changed={changed}
      identity={draft}
      onIdentity={set}
      onSave={() => authorize("agent.save", { text: textOf(draft) })}
      opening={<TextField label="Prompt" hint="What it is for, and how it should work." {...bind("prompt")} />}
    >
      <Part title="Reach">
        <PoolChoice chosen={draft.pools} onChange={(pools) => set({ pools })} />
        <Checklist
          legend="Delegates"
          names={others}
          chosen={draft.delegates}
          onChange={(delegates) => set({ delegates })}
        >
          <p class="about">
            {others.length === 0
              ? "Once you have another agent, this one may give it tasks."
              : "The agents that it may give tasks to. On those, they reach no pool that it lacks."}
          </p>
        </Checklist>
      </Part>
      <Steps steps={draft.steps} pools={draft.pools} onChange={(steps) => set({ steps })} />
      <Part title="Card" about="What the Director and other agents are told of it. All of it is optional.">
        <div class="columns">
          <Field label="Display name" optional {...bind("displayName")} />
          <Field label="Version" optional {...bind("version")} />
        </div>
        <Field label="Description" hint="The Director chooses agents by this." optional {...bind("description")} />
        <details class="more-fields" open={/"(inputSchema|outputSchema|requestedPools)"/.test(text)}>
          <summary>Schemas and requested pools</summary>
          <div class="stack">
            <div class="columns">
              <TextField
                label="Input schema"
                hint="JSON Schema for a task’s parameters."
                optional
                {...bind("inputSchema")}
              />
              <TextField label="Output schema" hint="JSON Schema for its result." optional {...bind("outputSchema")} />
            </div>
            <Field
              label="Requested pools"
              hint="With commas between them. Naming a pool here does not give it."
              optional
              {...bind("requestedPools")}
            />
          </div>
        </details>
      </Part>
      <Part title="Limits" about="For each run. Write times as 90s, 10m or 23h.">
        <div class="columns">
          <Field label="Replies" hint="Of the model’s, from 1 to 100." pattern="\d+" numeric {...bind("max_steps")} />
          <Field {...durationField} label="Time at work" hint="Waiting does not count." {...bind("max_time")} />
          <Field {...durationField} label="Time in all" hint="Waiting for you counts." {...bind("max_wait")} />
        </div>
      </Part>
    </Editor>
  );
}

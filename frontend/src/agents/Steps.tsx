// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a step's template writes its references so.

import { Plus, Trash2 } from "lucide-preact";
import type { Audience, Tool } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../ui/Button";
import { named, Select } from "../ui/Choice";
import { TextField } from "../ui/Field";
import { Problem } from "../ui/Notice";
import { Section } from "../ui/Screen";
import type { StepDraft } from "./definition";

interface Props {
  steps: StepDraft[];
  pools: string[];
  onChange: (steps: StepDraft[]) => void;
}

export function Steps({ steps, pools, onChange }: Props) {
  const tools = useQuery("tool.list", {}, "policy");
  const reached = (tools.data ?? []).filter(
    ({ routed, policy }) => routed && (!policy.pool || pools.includes(policy.pool)),
  );
  const open = (audience: Audience) => reached.filter(({ policy }) => policy.visibility?.includes(audience) ?? true);
  const prepares = open("model").filter(({ policy }) => policy.mcpletType === "prepare");
  const callable = open("app");
  const [after] = prepares;
  const call =
    callable.find(({ server, policy }) => server === after?.server && policy.mcpletType === "action") ?? callable[0];
  const add =
    after && call && (() => onChange([...steps, { after: after.alias, call: call.alias, arguments: '"${result}"' }]));

  return (
    <Section
      title="Your steps"
      about="After a prepare tool succeeds, Wicket makes a call that the model never sees."
      actions={
        <Button icon={Plus} disabled={!add} onClick={add}>
          Add step
        </Button>
      }
    >
      <Problem message={tools.error} />
      <ol class="card list">
        {steps.map((step, i) => {
          const set = (change: Partial<StepDraft>) =>
            onChange(steps.map((each) => (each === step ? { ...step, ...change } : each)));
          return (
            <li key={i} class="padded">
              <fieldset class="stack tight" aria-label={`Step ${i + 1}`}>
                <div class="beside">
                  <div class="columns">
                    <ToolField
                      label="After"
                      tools={tools.data && prepares}
                      value={step.after}
                      onChange={(after) => set({ after })}
                    />
                    <ToolField
                      label="Call"
                      tools={tools.data && callable}
                      value={step.call}
                      onChange={(call) => set({ call })}
                    />
                  </div>
                  <Button
                    look="quiet"
                    icon={Trash2}
                    label={`Remove step ${i + 1}`}
                    onClick={() => onChange(steps.filter((each) => each !== step))}
                  />
                </div>
                <TextField
                  label="Arguments"
                  hint={hint}
                  rows={2}
                  optional
                  value={step.arguments}
                  onInput={(json) => set({ arguments: json })}
                />
              </fieldset>
            </li>
          );
        })}
        {steps.length === 0 && (
          <li class="padded muted">
            {add ? "No steps." : "No steps. One needs a prepare tool in this agent’s reach."}
          </li>
        )}
      </ol>
    </Section>
  );
}

const hint = (
  <>
    A JSON object, in which <code>{'"${result.KEY}"'}</code> is part of the prepare tool’s result and{" "}
    <code>{'"${arguments.KEY}"'}</code> part of what it was given. Alone, <code>{'"${result}"'}</code> passes on the
    whole result.
  </>
);

function ToolField({
  tools,
  ...field
}: {
  label: string;
  tools?: Tool[];
  value: string;
  onChange: (alias: string) => void;
}) {
  const aliases = tools?.map(({ alias }) => alias);
  return (
    <Select
      {...field}
      error={aliases && !aliases.includes(field.value) ? "This tool is not in the agent’s reach." : undefined}
      options={named([...new Set([...(aliases ?? []), field.value])])}
    />
  );
}

import { Plus, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { isJSON } from "../api/json";
import type { Client, Constraint } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { levelOf } from "../servers/policy";
import { Button } from "../ui/Button";
import { named, optionsOf, Select } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Empty, Loaded } from "../ui/Screen";
import { ClientField, firstLimits, LimitFields, ToolChoice } from "./fields";

const tests = { under: "Is a path under", text: "Is the text", json: "Is the JSON" };

/** A constraint, as it is being typed. */
interface Condition {
  id: number;
  argument: string;
  test: keyof typeof tests;
  value: string;
}

function constraintOf({ argument: typed, test, value }: Condition): Constraint {
  const argument = typed.trim();
  if (test === "under") return { argument, under: value.trim() };
  if (test === "text") return { argument, equals: value };
  if (!isJSON(value)) throw new Error(`The value of ${argument} is not JSON. Write, for example, 42 or true.`);
  const equals = JSON.parse(value, (_, each) => {
    if (typeof each !== "number" || Math.abs(each) <= Number.MAX_SAFE_INTEGER) return each;
    throw new Error("This page would round so big a number. Use `wicket grant add` for it.");
  });
  return { argument, equals };
}

export function AddGrant({ clients, onClose }: { clients: Client[]; onClose: () => void }) {
  const query = useQuery("tool.list", {}, "policy");
  const held = query.data?.filter(({ routed, policy }) => routed && levelOf(policy) === "host-only") ?? [];
  const servers = [...new Set(held.map(({ server }) => server))];
  const [draft, setDraft] = useState({
    ...firstLimits,
    client: clients[0]?.name ?? "",
    server: "",
    tools: [] as string[],
  });
  const [conditions, setConditions] = useState<Condition[]>([]);
  const server = draft.server || (servers[0] ?? "");

  async function add() {
    if (draft.tools.length === 0) throw new Error("Choose at least one tool.");
    const constraints = conditions.map(constraintOf);
    await authorize("grant.add", { ...draft, server, constraints });
  }

  return (
    <FormDialog title="Add a grant" verb="Add" wide onSubmit={add} onClose={onClose}>
      <Loaded query={query}>
        {() =>
          held.length === 0 ? (
            <Empty
              title="No tool needs one"
              about="A grant covers reviewed tools that wait for you, except those that take only a passkey."
            />
          ) : (
            <>
              <div class="columns">
                <ClientField
                  clients={clients}
                  value={draft.client}
                  onChange={(client) => setDraft({ ...draft, client })}
                />
                <Select
                  label="Server"
                  value={server}
                  options={named(servers)}
                  onChange={(server) => setDraft({ ...draft, server, tools: [] })}
                />
                <LimitFields value={draft} onChange={setDraft} />
              </div>
              <ToolChoice
                tools={held.filter((tool) => tool.server === server).map(({ name }) => name)}
                chosen={draft.tools}
                onChange={(tools) => setDraft({ ...draft, server, tools })}
              />
              <ConditionFields conditions={conditions} onChange={setConditions} />
            </>
          )
        }
      </Loaded>
    </FormDialog>
  );
}

function ConditionFields({ conditions, onChange }: { conditions: Condition[]; onChange: (next: Condition[]) => void }) {
  const id = (conditions.at(-1)?.id ?? 0) + 1;
  return (
    <div class="stack tight">
      {conditions.map((condition, i) => {
        const set = (field: keyof Condition) => (text: string) =>
          onChange(conditions.with(i, { ...condition, [field]: text }));
        return (
          <fieldset key={condition.id} class="variable" aria-label={`Condition ${i + 1}`}>
            <div class="condition">
              <Field
                label="Argument"
                placeholder="path"
                mono
                focus
                value={condition.argument}
                onInput={set("argument")}
              />
              <Select label="Test" value={condition.test} options={optionsOf(tests)} onChange={set("test")} />
              <Field
                label={condition.test === "under" ? "Folder" : "Value"}
                mono
                value={condition.value}
                onInput={set("value")}
              />
            </div>
            <Button
              look="quiet"
              icon={X}
              label={`Remove condition ${i + 1}`}
              onClick={() => onChange(conditions.toSpliced(i, 1))}
            />
          </fieldset>
        );
      })}
      <div class="row">
        <Button icon={Plus} onClick={() => onChange([...conditions, { id, argument: "", test: "under", value: "" }])}>
          Add a condition
        </Button>
        {conditions.length === 0 && <p class="about">With none, it covers any arguments.</p>}
      </div>
    </div>
  );
}

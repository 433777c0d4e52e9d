import { useEffect, useRef, useState } from "preact/hooks";
import { refused } from "../api/request";
import type { Client, FormInput, FormOperation } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { CodeField } from "../factor/CodeField";
import { ClientField } from "../grants/fields";
import { Checkbox, named, optionsOf, Select } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { liveNames } from "../vault/entries";
import { Control } from "./Control";

/** By hours. */
const durations = { "1": "One hour", "24": "One day", "168": "One week", "720": "30 days" };

interface Props {
  clients: Client[];
  operations: FormOperation[];
  onClose: () => void;
}

/** Fills in a form ahead. No secret is typed: a secret field names an entry. */
export function Authorize({ clients, operations, onClose }: Props) {
  const vault = useQuery("entry.list", {}, "policy").data ?? [];
  const [caller, setCaller] = useState(clients[0]?.name ?? "");
  const [index, setIndex] = useState("0");
  const [typed, setTyped] = useState(new Map<string, string>());
  const [hours, setHours] = useState<keyof typeof durations>("24");
  const [auto, setAuto] = useState(false);
  const [totp, setTotp] = useState("");
  const [problem, setProblem] = useState<{ field: string; text: string }>();
  const controls = useRef<HTMLDivElement>(null);
  useEffect(() => controls.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus(), [problem]);
  const operation = operations[Number(index)];
  if (!operation) return null;

  const { name, preflight, inputs, risk } = operation;
  const textOf = (input: FormInput) => typed.get(input.name) ?? input.value;
  const entries = named(liveNames(vault));

  async function submit() {
    const given = (secret: boolean) =>
      Object.fromEntries(
        inputs
          .filter((input) => (input.sensitivity === "secret") === secret && textOf(input))
          .map((input) => [input.name, textOf(input)]),
      );
    const expires = new Date(Date.now() + Number(hours) * 3_600_000).toISOString();
    const form = { operation: name, preflight, values: given(false), references: given(true) };
    setProblem(undefined);
    try {
      return await authorize("form.authorize", { ...form, caller, auto, expires, totp });
    } catch (error) {
      const [, field, text] = /^field (\S+): (.+)$/s.exec(refused(error, "invalid")?.message ?? "") ?? [];
      if (!field || !text || !inputs.some((input) => input.name === field)) throw error;
      setProblem({ field, text });
      return false;
    }
  }

  return (
    <FormDialog title="Authorize a form" verb="Authorize" wide onSubmit={submit} onClose={onClose}>
      <div class="columns">
        <ClientField clients={clients} value={caller} onChange={setCaller} />
        <Select label="For" value={hours} options={optionsOf(durations)} onChange={setHours} />
      </div>
      <Select
        label="Operation"
        value={index}
        options={operations.map(({ title }, i) => ({ value: String(i), label: title }))}
        onChange={(chosen) => {
          setIndex(chosen);
          setTyped(new Map());
          setProblem(undefined);
        }}
      />
      <div key={index} ref={controls} class="controls group">
        {inputs.map((input) => {
          const wrong = problem?.field === input.name ? problem.text : undefined;
          function set(value: string) {
            setTyped(new Map(typed).set(input.name, value));
            if (wrong) setProblem(undefined);
          }
          return input.sensitivity === "secret" ? (
            <Select
              key={input.name}
              label={input.label}
              hint="The vault entry that holds it."
              error={wrong}
              value={textOf(input)}
              options={[{ value: "", label: entries.length > 0 ? "Choose…" : "The vault is empty" }, ...entries]}
              onChange={set}
            />
          ) : (
            <Control key={input.name} input={input} value={textOf(input)} problem={wrong} onInput={set} />
          );
        })}
      </div>
      <Checkbox checked={auto} hint="Only while no window and no terminal of yours is open." onChange={setAuto}>
        Also for a request that would otherwise wait for you
      </Checkbox>
      {risk === "irreversible" && <CodeField value={totp} onInput={setTotp} />}
    </FormDialog>
  );
}

import { KeyRound, Plus, X } from "lucide-preact";
import type { Entry } from "../api/types";
import { Button } from "../ui/Button";
import { named, Select } from "../ui/Choice";
import { Field, SecretField } from "../ui/Field";
import { liveNames } from "../vault/entries";

/** A variable in a server's environment, or a header of its requests, as it is being typed. */
export interface Variable {
  id: number;
  secret: boolean;
  name: string;
  value: string;
  /** For a secret: the vault entry chosen, or "" for a new one called `newEntry`. */
  entry: string;
  newEntry: string;
}

/** Sorts variables into the fields of server.add. */
export function environment(variables: Variable[], vault: Entry[]) {
  const env = new Map<string, string>();
  const secrets = new Map<string, string>();
  const entries = new Map<string, string>();
  for (const variable of variables) {
    const name = variable.name.trim();
    if (env.has(name) || secrets.has(name)) throw new Error(`The name ${name} is given twice. Remove one.`);
    if (!variable.secret) {
      env.set(name, variable.value);
      continue;
    }
    const entry = variable.entry || variable.newEntry.trim() || name;
    secrets.set(name, entry);
    if (variable.entry) continue;
    if (entries.has(entry) || vault.some((existing) => existing.name === entry)) {
      throw new Error(`There is already an entry called ${entry}. Choose it, or give the new one another name.`);
    }
    if (variable.value) entries.set(entry, variable.value);
  }
  return { env: Object.fromEntries(env), secrets: Object.fromEntries(secrets), entries: Object.fromEntries(entries) };
}

interface Props {
  noun: "Variable" | "Header";
  variables: Variable[];
  vault: Entry[];
  onChange: (variables: Variable[]) => void;
}

export function Variables({ noun, variables, vault, onChange }: Props) {
  const sources = [{ value: "", label: "A new entry" }, ...named(liveNames(vault))];

  function add(secret: boolean) {
    const id = (variables.at(-1)?.id ?? 0) + 1;
    onChange([...variables, { id, secret, name: "", value: "", entry: "", newEntry: "" }]);
  }

  return (
    <div class="stack tight">
      {variables.map((variable, i) => {
        const set = (field: keyof Variable) => (text: string) =>
          onChange(variables.with(i, { ...variable, [field]: text }));
        const title = `${variable.secret ? "Secret" : noun} ${i + 1}`;
        return (
          <fieldset key={variable.id} class="variable" aria-label={title}>
            <div class="columns">
              <Field label={noun} mono focus value={variable.name} onInput={set("name")} />
              {variable.secret ? (
                <Select label="From the vault" value={variable.entry} options={sources} onChange={set("entry")} />
              ) : (
                <Field label="Value" mono optional value={variable.value} onInput={set("value")} />
              )}
              {variable.secret && !variable.entry && (
                <>
                  <Field
                    label="Entry name"
                    placeholder={variable.name}
                    optional
                    value={variable.newEntry}
                    onInput={set("newEntry")}
                  />
                  <SecretField
                    hint={`${noun === "Header" ? "The whole value, with any “Bearer ” before it. " : ""}If you leave it empty, the first call asks you.`}
                    optional
                    label="Secret value"
                    value={variable.value}
                    onInput={set("value")}
                  />
                </>
              )}
            </div>
            <Button
              look="quiet"
              icon={X}
              label={`Remove ${title}`}
              onClick={() => onChange(variables.toSpliced(i, 1))}
            />
          </fieldset>
        );
      })}
      <div class="row">
        <Button icon={Plus} onClick={() => add(false)}>
          Add a {noun.toLowerCase()}
        </Button>
        <Button icon={KeyRound} onClick={() => add(true)}>
          Add a secret
        </Button>
      </div>
    </div>
  );
}

import { Play } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { indent, isJSON, stringOf } from "../api/json";
import { Foreign } from "../summary/Foreign";
import { spellOut } from "../summary/text";
import { Button } from "../ui/Button";
import { optionsOf, Segments, Select } from "../ui/Choice";
import { Field, TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { Section } from "../ui/Screen";
import { argumentsOf, faultOf, firstValues, type Parameter, parametersOf, valuesOf } from "./schema";

const modes = { form: "Form", json: "JSON" };

interface Props {
  schema: string;
  busy: boolean;
  onRun: (json: string) => void;
  /** What stands beside the button. */
  children: ComponentChildren;
}

/** A tool's arguments, as a form or as JSON. */
export function Arguments({ schema, busy, onRun, children }: Props) {
  const parameters = useMemo(() => parametersOf(schema), [schema]);
  const [values, setValues] = useState(() => firstValues(parameters));
  // Undefined while the form is shown.
  const [raw, setRaw] = useState<string>();
  const [rawFault, setRawFault] = useState<string>();
  const [checked, setChecked] = useState(false);

  function switchTo(mode: keyof typeof modes) {
    if (mode === "json") {
      // A value that is at fault would be lost on the way.
      const lossy = parameters.some((each) => values.get(each.name) && faultOf(each, values.get(each.name)));
      setChecked(lossy);
      if (!lossy) setRaw(argumentsOf(parameters, values));
      return;
    }
    const next = valuesOf(parameters, raw ?? "{}");
    setRawFault(
      next ? undefined : "The form cannot hold this. Run it from here, or take out what the schema does not name.",
    );
    if (!next) return;
    setValues(next);
    setRaw(undefined);
  }

  function run() {
    if (raw === undefined) {
      setChecked(true);
      if (!parameters.some((each) => faultOf(each, values.get(each.name)))) onRun(argumentsOf(parameters, values));
      return;
    }
    const valid = isJSON(raw) && raw.trimStart().startsWith("{");
    setRawFault(valid ? undefined : 'Write a JSON object, such as {"key": 1}.');
    if (valid) onRun(raw);
  }

  return (
    <Section
      title="Arguments"
      actions={
        <Segments
          label="Write them as"
          value={raw === undefined ? "form" : "json"}
          options={optionsOf(modes)}
          onChange={switchTo}
        />
      }
    >
      <Form class="card padded stack" onSubmit={run}>
        {raw !== undefined ? (
          <TextField label="Arguments as JSON" error={rawFault} value={raw} onInput={setRaw} />
        ) : parameters.length === 0 ? (
          <p class="muted">Its schema names no arguments.</p>
        ) : (
          parameters.map((each) => (
            <Input
              key={each.name}
              parameter={each}
              value={values.get(each.name) ?? ""}
              error={checked ? faultOf(each, values.get(each.name)) : undefined}
              onInput={(value) => setValues(new Map(values).set(each.name, value))}
            />
          ))
        )}
        <div class="row">
          <Button submit look="primary" icon={Play} busy={busy}>
            Run
          </Button>
          {children}
        </div>
      </Form>
    </Section>
  );
}

interface InputProps {
  parameter: Parameter;
  value: string;
  error?: string;
  onInput: (value: string) => void;
}

function Input({ parameter: { name, kind, required, description, fallback, choices }, ...input }: InputProps) {
  const show = (json: string) => spellOut(stringOf(json) ?? json);
  const traits = [required && "required", kind === "json" ? "JSON" : kind !== "choice" && kind !== "string" && kind];
  const label = (
    <>
      <Foreign text={name} /> <span class="about">{traits.filter(Boolean).join(", ")}</span>
    </>
  );
  const hint = description && <Foreign text={description} />;
  const placeholder = fallback && !required ? `Default: ${show(fallback)}` : undefined;

  if (kind === "choice") {
    const blank = { value: "", label: placeholder ?? (required ? "Choose…" : "Not set") };
    const options = [blank, ...choices.map((json) => ({ value: indent(json), label: show(json) }))];
    const about = input.error ? <Problem message={input.error} /> : hint;
    return <Select label={label} hint={about} value={input.value} options={options} onChange={input.onInput} />;
  }
  const shared = { ...input, label, hint, placeholder, optional: true };
  if (kind === "number" || kind === "integer") return <Field {...shared} mono />;
  return <TextField {...shared} rows={kind === "json" ? 2 : 1} />;
}

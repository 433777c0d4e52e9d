import { LockKeyhole } from "lucide-preact";
import type { FormInput } from "../api/types";
import { type Phrase, useT } from "../language/translate";
import { Select } from "../ui/Choice";
import { Field, SecretField, TextField } from "../ui/Field";

interface Props {
  input: FormInput;
  value: string;
  problem?: string;
  onInput: (value: string) => void;
}

const keyboards: Partial<Record<FormInput["type"], "email" | "url">> = {
  email: "email",
  email_list: "email",
  hostname: "url",
};

const hints = {
  email_list: "Put commas between the addresses.",
  safe_local_path: "A path on this computer.",
} satisfies Record<string, Phrase>;

/** The control for one field. The host checks what is typed. */
export function Control({ input, value, problem, onInput }: Props) {
  const t = useT();
  const { type, choices, required } = input;
  const name = t.host(input.label);
  const label = required ? name : t("{label} (optional)", { label: name });
  const field = { label, value, error: problem, optional: !required, onInput };

  if (input.fixed) return <Field {...field} mono readOnly />;
  if (input.sensitivity === "secret") {
    const hint = (
      <span class="promise">
        <LockKeyhole aria-hidden />
        {t("Wicket takes this. The caller never sees it.")}
      </span>
    );
    return (
      <div class="guarded">
        <SecretField {...field} hint={hint} submits={type !== "multiline"} />
      </div>
    );
  }
  if (type === "boolean" || choices.length > 0) {
    const options =
      type === "boolean"
        ? [
            { value: "true", label: t("Yes") },
            { value: "false", label: t("No") },
          ]
        : choices.map(({ value, detail }) => ({ value, label: detail ? `${value} (${detail})` : value }));
    const none = { value: "", label: t("Choose…") };
    return <Select label={label} value={value} error={problem} options={[none, ...options]} onChange={onInput} />;
  }
  if (type === "multiline") return <TextField {...field} />;
  return (
    <Field
      {...field}
      keyboard={keyboards[type]}
      numeric={type === "integer"}
      hint={(type === "email_list" || type === "safe_local_path") && t(hints[type])}
    />
  );
}

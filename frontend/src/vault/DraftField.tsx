import { X } from "lucide-preact";
import type { FieldKind } from "../api/types";
import { Button } from "../ui/Button";
import { optionsOf, Select } from "../ui/Choice";
import { Field, SecretField } from "../ui/Field";

export interface Draft {
  id: number;
  name: string;
  kind: FieldKind;
  value: string;
  /** The owner has added it here, and chooses its name and kind. */
  custom?: boolean;
  optional?: boolean;
}

const kinds = { secret: "Secret", plain: "Plain text", totp: "TOTP seed" };
const labels = new Map(
  Object.entries({ value: "Value", username: "Username", password: "Password", totp: "TOTP seed" }),
);

interface Props {
  draft: Draft;
  /** The vault has a value for it. */
  stored: boolean;
  focus: boolean;
  onChange: (change: Partial<Draft>) => void;
  onRemove?: () => void;
}

/** One field of an entry that is being added or edited. */
export function DraftField({ draft, stored, focus, onChange, onRemove }: Props) {
  const { name, kind, value, custom, optional } = draft;
  const Input = kind === "plain" ? Field : SecretField;
  const hints = {
    plain: custom && "It is listed, and not redacted.",
    secret: stored && "Leave it empty to keep it.",
    totp: stored
      ? "Leave it empty to keep it."
      : `${optional ? "Optional. " : ""}An otpauth:// address, or the setup key.`,
  };
  return (
    <div class={onRemove && "beside"}>
      <div class="stack tight">
        {custom && (
          <div class="entry-naming">
            <Field label="Field name" focus={focus} value={name} onInput={(name) => onChange({ name })} />
            <Select label="Kind" value={kind} options={optionsOf(kinds)} onChange={(kind) => onChange({ kind })} />
          </div>
        )}
        <Input
          label={custom ? "Its value" : (labels.get(name) ?? name)}
          hint={hints[kind] || undefined}
          optional={optional}
          focus={focus && !custom}
          value={value}
          onInput={(value) => onChange({ value })}
        />
      </div>
      {onRemove && <Button look="quiet" icon={X} label={`Remove field ${name}`} onClick={onRemove} />}
    </div>
  );
}

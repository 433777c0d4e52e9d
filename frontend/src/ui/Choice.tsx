import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Labelled } from "./Field";

export interface Option<T> {
  value: T;
  label: string;
  disabled?: boolean;
}

interface Props<T> {
  label: string;
  value: T;
  options: Option<T>[];
  onChange: (value: T) => void;
}

type SelectProps<T> = Omit<Props<T>, "label"> & { label: ComponentChildren; hint?: ComponentChildren; error?: string };

/** The options of a record from value to label. */
export function optionsOf<T extends string>(labels: Record<T, string>): Option<T>[] {
  return (Object.keys(labels) as T[]).map((value) => ({ value, label: labels[value] }));
}

/** Options that are shown as they are. */
export function named(names: string[]): Option<string>[] {
  return names.map((name) => ({ value: name, label: name }));
}

/** A drop-down list. It is disabled when there is nothing else to choose. */
export function Select<T extends string>({ label, value, options, hint, error, onChange }: SelectProps<T>) {
  const id = useId();
  return (
    <Labelled id={id} label={label} hint={hint} error={error}>
      <select
        id={id}
        value={value}
        aria-invalid={Boolean(error)}
        aria-describedby={hint || error ? `${id}-about` : undefined}
        disabled={options.every((option) => option.disabled || option.value === value)}
        onChange={(event) => onChange(event.currentTarget.value as T)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value} disabled={option.disabled}>
            {option.label}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

/** A few radio buttons, drawn side by side. */
export function Segments<T extends string>({ label, value, options, onChange }: Props<T>) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.label}
        </label>
      ))}
    </div>
  );
}

interface CheckboxProps {
  checked: boolean;
  disabled?: boolean;
  hint?: ComponentChildren;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}

export function Checkbox({ checked, disabled, hint, onChange, children }: CheckboxProps) {
  const id = useId();
  return (
    <div class="checkbox">
      <input
        id={id}
        type="checkbox"
        checked={checked}
        disabled={disabled}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <label for={id}>{children}</label>
      {hint && (
        <p id={`${id}-hint`} class="about">
          {hint}
        </p>
      )}
    </div>
  );
}

import { Eye, EyeOff } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { useT } from "../language/translate";
import { Button } from "./Button";
import { Problem } from "./Notice";
import { useFocus } from "./useFocus";

interface Props {
  label: ComponentChildren;
  value: string;
  onInput: (value: string) => void;
  type?: "text" | "password" | "number" | "time" | "date";
  hint?: ComponentChildren;
  error?: string;
  placeholder?: string;
  pattern?: string;
  autocomplete?: "current-password" | "new-password" | "off";
  optional?: boolean;
  mono?: boolean;
  numeric?: boolean;
  keyboard?: "email" | "url";
  readOnly?: boolean;
  focus?: boolean;
}

// Names, commands and secrets must reach the host as typed, and never a spelling service.
export const verbatim = { spellcheck: false, autocapitalize: "off", autocorrect: "off" } as const;

/** The label above a control, and its hint or its error below. */
export function Labelled(props: Pick<Props, "label" | "hint" | "error"> & { id: string; children: ComponentChildren }) {
  const { id, label, hint, error, children } = props;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children}
      <div id={`${id}-about`} class="about">
        {error ? <Problem message={error} /> : hint}
      </div>
    </div>
  );
}

export function Field(props: Props) {
  const { label, hint, error, type = "text" } = props;
  const id = useId();
  return (
    <Labelled id={id} label={label} hint={hint} error={error}>
      <input
        {...verbatim}
        {...({ type, step: type === "number" ? "any" : undefined } as { type: "text" })}
        ref={useFocus<HTMLInputElement>(props.focus ?? false)}
        id={id}
        class={props.mono ? "mono" : undefined}
        value={props.value}
        placeholder={props.placeholder}
        pattern={props.pattern}
        autocomplete={props.autocomplete ?? "off"}
        inputMode={props.numeric ? "numeric" : props.keyboard}
        readOnly={props.readOnly}
        required={!props.optional}
        aria-invalid={Boolean(error)}
        aria-describedby={`${id}-about`}
        onInput={(event) => props.onInput(event.currentTarget.value)}
      />
    </Labelled>
  );
}

interface SecretProps extends Props {
  /** The text of a file that is parsed, so that a last line break does not matter. */
  file?: boolean;
  /** Enter submits its form, as in a password input. Shift+Enter still breaks the line. */
  submits?: boolean;
}

/** A masked value. It is a textarea because a password input drops the line breaks of a pasted key. */
export function SecretField({ label, value, onInput, focus, hint, error, optional, file, submits }: SecretProps) {
  const t = useT();
  const id = useId();
  const [shown, setShown] = useState(false);
  const about = !file && value.endsWith("\n") ? t("It ends with a line break, which is kept.") : hint;

  function submitOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
  }

  return (
    <Labelled id={id} label={label} hint={about} error={error}>
      <div class="secret">
        <textarea
          {...verbatim}
          ref={useFocus<HTMLTextAreaElement>(focus ?? false)}
          id={id}
          class={shown ? "mono" : "mono masked"}
          rows={Math.min(8, Math.max(file ? 4 : 1, value.split("\n").length))}
          wrap="off"
          value={value}
          autocomplete="off"
          required={!optional}
          aria-invalid={Boolean(error)}
          aria-describedby={`${id}-about`}
          onKeyDown={submits ? submitOnEnter : undefined}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
        <Button
          look="quiet"
          icon={shown ? EyeOff : Eye}
          label={shown ? t("Hide") : t("Show")}
          onClick={() => setShown(!shown)}
        />
      </div>
    </Labelled>
  );
}

/** Text of several lines, which grows from `rows` as it is typed. */
export function TextField({ label, hint, error, rows = 4, ...props }: Props & { rows?: number }) {
  const id = useId();
  return (
    <Labelled id={id} label={label} hint={hint} error={error}>
      <textarea
        {...verbatim}
        ref={useFocus<HTMLTextAreaElement>(props.focus ?? false)}
        id={id}
        class="mono"
        rows={Math.max(rows, props.value.split("\n", 14).length)}
        value={props.value}
        placeholder={props.placeholder}
        autocomplete="off"
        required={!props.optional}
        aria-invalid={Boolean(error)}
        aria-describedby={`${id}-about`}
        onInput={(event) => props.onInput(event.currentTarget.value)}
      />
    </Labelled>
  );
}

export function Search({ label, value, onInput }: Pick<Props, "value" | "onInput"> & { label: string }) {
  return (
    <input
      {...verbatim}
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

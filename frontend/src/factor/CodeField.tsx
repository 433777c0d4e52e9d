import { useT } from "../language/translate";
import { Field } from "../ui/Field";

/** The field for a TOTP code. */
export function CodeField(props: { value: string; focus?: boolean; onInput: (code: string) => void }) {
  const t = useT();
  return (
    <div class="code-field">
      <Field {...props} label={t("Code from your authenticator app")} mono numeric />
    </div>
  );
}

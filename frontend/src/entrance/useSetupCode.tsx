import { useState } from "preact/hooks";
import { Field } from "../ui/Field";
import { setupCode } from "./arrival";

/** The setup code from the address, or else a field that asks for it. After a failure it can be corrected. */
export function useSetupCode(failed: boolean) {
  const [typed, setTyped] = useState<string>();
  const asked = !setupCode.value || typed !== undefined || failed;
  const value = typed ?? setupCode.value;
  const field = asked && (
    <Field
      label="Setup code"
      hint="It is shown in the terminal where Wicket started."
      mono
      focus={!setupCode.value}
      value={value}
      onInput={setTyped}
    />
  );
  return { value: value.trim(), field, given: Boolean(setupCode.value) };
}

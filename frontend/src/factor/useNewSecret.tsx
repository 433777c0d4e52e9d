import { useState } from "preact/hooks";
import { Field } from "../ui/Field";

const least = { passphrase: 12, PIN: 6 };

/** The fields for choosing a passphrase or a PIN. `check` shows what is wrong, and says whether all is well. */
export function useNewSecret(noun: keyof typeof least, { label, twice = true, focus = true }: Options) {
  const [value, setValue] = useState("");
  const [repeat, setRepeat] = useState("");
  const [checked, setChecked] = useState(false);
  const short = [...value].length < least[noun];
  const differs = twice && value !== repeat;
  const shared = { type: "password", autocomplete: "new-password" } as const;

  const fields = (
    <>
      <Field
        {...shared}
        label={label}
        hint={`At least ${least[noun]} characters.`}
        error={checked && short ? `Use at least ${least[noun]} characters.` : undefined}
        focus={focus}
        value={value}
        onInput={setValue}
      />
      {twice && (
        <Field
          {...shared}
          label="Type it again"
          error={checked && differs && !short ? `The two ${noun}s differ.` : undefined}
          value={repeat}
          onInput={setRepeat}
        />
      )}
    </>
  );

  function check() {
    setChecked(true);
    return !short && !differs;
  }

  return { value, fields, check };
}

interface Options {
  label: string;
  twice?: boolean;
  focus?: boolean;
}

import { split } from "shlex";
import { Field } from "./Field";

interface Props {
  label: string;
  hint: string;
  placeholder: string;
  optional?: boolean;
  value: string;
  onInput: (line: string) => void;
}

/** One command line, which shows the words that it will be split into. */
export function CommandField({ hint, ...field }: Props) {
  const words = splitWords(field.value);
  const preview = (
    <span class="words">
      Runs as
      {words?.map((word, i) => (
        <code key={i}>{word || '""'}</code>
      ))}
    </span>
  );
  return <Field {...field} mono hint={!words ? "A quote is still open." : words.length > 0 ? preview : hint} />;
}

/** The words of a command line, for a form that is being submitted. */
export function commandWords(line: string): string[] {
  const words = splitWords(line);
  if (!words) throw new Error("The command has a quote that is not closed.");
  return words;
}

/** Splits a command line as a shell would, without expanding anything. Undefined means an unclosed quote. */
function splitWords(line: string): string[] | undefined {
  try {
    return split(line);
  } catch {
    return undefined;
  }
}

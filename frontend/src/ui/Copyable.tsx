import { CopyButton } from "./Button";

/** Text to take elsewhere. `name` finishes "Copy …". */
export function Copyable({ name, text }: { name: string; text: string }) {
  return (
    <figure class="copyable" aria-label={name}>
      <CopyButton text={text} label={`Copy ${name}`} />
      <pre>{text}</pre>
    </figure>
  );
}

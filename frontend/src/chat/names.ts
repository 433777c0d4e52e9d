/** Makes a name that the host takes, and that is not among `taken`, out of any text. */
export function freeName(text: string, taken: { name: string }[]): string {
  const words = text
    .split(/[/\\]/)
    .at(-1)
    ?.replace(/\.gguf$|:latest$/, "")
    .match(/[A-Za-z0-9][\w.-]*/g);
  const stem = words?.join("-").slice(0, 56) ?? "model";
  let name = stem;
  for (let n = 2; taken.some((other) => other.name === name); n++) name = `${stem}-${n}`;
  return name;
}

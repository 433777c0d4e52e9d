// JSON handled as text, since JSON.parse rounds big integers and reorders numeric keys.

const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s"{}[\],:]+/g;

export function isJSON(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The texts between the commas and colons of a valid object or array. */
function parts(text: string): string[] {
  const found: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: word, index } of text.matchAll(token)) {
    const closes = word === "}" || word === "]";
    if (depth === 1 && (closes || word === "," || word === ":")) {
      found.push(text.slice(start, index).trim());
      start = index + 1;
    }
    if (closes) depth--;
    else if ((word === "{" || word === "[") && ++depth === 1) start = index + 1;
  }
  return found.filter(Boolean);
}

/** The texts of an array's items. Any other value has none. */
export function items(text = ""): string[] {
  return text.trimStart().startsWith("[") ? parts(text) : [];
}

/** The texts of an object's values, by key. Any other value has none. */
export function members(text = ""): Map<string, string> {
  const found = text.trimStart().startsWith("{") ? parts(text) : [];
  return new Map(found.flatMap((key, i) => (i % 2 ? [] : [[JSON.parse(key), found[i + 1] ?? ""]])));
}

/** The string that a text stands for, if it is one. */
export function stringOf(text?: string): string | undefined {
  return text?.startsWith('"') ? JSON.parse(text) : undefined;
}

/** Lays out valid JSON, two spaces to a level. */
export function indent(text: string): string {
  let result = "";
  let depth = 0;
  let previous = "";
  for (const [word] of text.matchAll(token)) {
    const opened = previous === "{" || previous === "[";
    const closes = word === "}" || word === "]";
    depth += Number(opened) - Number(closes);
    if (opened !== closes || previous === ",") result += `\n${"  ".repeat(depth)}`;
    result += word === ":" ? ": " : word;
    previous = word;
  }
  return result;
}

import type { Entry, EntryField } from "../api/types";

/** How a server, `wicket run` or an operation names one field. */
export function reference(entry: Entry, field: EntryField): string {
  return entry.fields.length === 1 ? entry.name : `${entry.name}:${field.name}`;
}

export function plainValues(entry: Entry): string[] {
  return entry.fields.flatMap(({ value }) => value ?? []);
}

/** The entries that have every word of the search in a name, a plain field or a holder. */
export function matching(entries: Entry[], search: string): Entry[] {
  const words = search.toLowerCase().split(/\s+/);
  return entries.filter((entry) => {
    const text = [entry.name, ...entry.holders, ...plainValues(entry)].join("\n").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** The names of the entries that are not in the trash. */
export function liveNames(vault: Entry[]): string[] {
  return vault.filter(({ trashed }) => !trashed).map(({ name }) => name);
}

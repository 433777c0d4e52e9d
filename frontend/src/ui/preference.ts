import { type Signal, signal } from "@preact/signals";

/** A choice that this browser remembers. Until one is made, the system's holds. */
export function preference<T extends string>(
  name: string,
  choices: Record<T | "system", string>,
): Signal<T | "system"> {
  const key = `wicket.${name}`;
  const choice = signal<T | "system">("system");
  try {
    const stored = localStorage.getItem(key);
    if (stored && Object.hasOwn(choices, stored)) choice.value = stored as T;
    choice.subscribe((value) => localStorage.setItem(key, value));
  } catch {
    // Where storage is blocked, the choice lasts until the page closes.
  }
  return choice;
}

import type { OpenForm, Summary } from "../api/types";

/** What can be said of a form before it has values: who asks, for what, and why. */
export function heading({ title, caller, operation, purpose, risk }: OpenForm): Summary {
  return { title, caller, tool: operation, prompt: purpose, risk, form: true, rows: [] };
}

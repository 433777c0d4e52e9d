import type { Confirmation, OpenForm } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";

/** What waits in the queue: a held call or a form. */
export type Waiting = Confirmation | OpenForm;

export function isForm(item: Waiting): item is OpenForm {
  return "inputs" in item;
}

export function needsAnswer(item: Waiting): boolean {
  return isForm(item) || item.state === "open";
}

/** The held calls and the forms as one list, oldest first. */
export function useWaiting(): Query<Waiting[]> {
  // The factors that would confirm a call, and the entries that a form may name, are policy.
  const calls = useQuery("confirmation.list", {}, "confirmations", "policy");
  const forms = useQuery("form.list", {}, "confirmations", "policy");
  const byAge = (a: Waiting, b: Waiting) => Date.parse(a.opened) - Date.parse(b.opened);
  return {
    data: calls.data && forms.data && [...calls.data, ...forms.data].sort(byAge),
    error: calls.error ?? forms.error,
    loading: calls.loading || forms.loading,
    reload() {
      calls.reload();
      forms.reload();
    },
  };
}

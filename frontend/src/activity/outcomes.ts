import type { Outcome } from "../api/types";
import type { Tone } from "../ui/Notice";

export const outcomes: Record<Outcome, { label: string; tone: Tone; meaning: string }> = {
  ok: { label: "OK", tone: "good", meaning: "The call ran." },
  error: { label: "Error", tone: "bad", meaning: "The call ended in an error." },
  unknown: {
    label: "Unknown",
    tone: "bad",
    meaning: "It was sent, and the server has not answered. It may have run.",
  },
  refused: { label: "Refused", tone: "warn", meaning: "Wicket did not let it through." },
  pending: {
    label: "Pending",
    tone: "neutral",
    meaning: "It was still held when the caller’s wait ran out.",
  },
  cancelled: { label: "Cancelled", tone: "neutral", meaning: "The caller gave up." },
  declined: { label: "Declined", tone: "neutral", meaning: "You declined it, and nothing was run." },
  expired: { label: "Expired", tone: "neutral", meaning: "Its time ran out, and nothing was run." },
  repeated: {
    label: "Repeated",
    tone: "neutral",
    meaning: "It collected an earlier call’s result, and did not run again.",
  },
  changed: {
    label: "Changed",
    tone: "neutral",
    meaning: "A change to policy or to the vault, or the start of an agent’s run.",
  },
  damaged: {
    label: "Damaged",
    tone: "bad",
    meaning: "It does not match its link in the log, so it was changed after it was written. Trust nothing in it.",
  },
};

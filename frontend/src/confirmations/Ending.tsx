import { Ban, CircleCheck, Clock, Info } from "lucide-preact";
import type { Confirmation } from "../api/types";
import { Notice } from "../ui/Notice";

export type Answer = "confirmed" | "declined";

const endings = {
  confirmed: { tone: "good", icon: CircleCheck, title: "Confirmed.", text: "Activity shows how the call went." },
  declined: { tone: "neutral", icon: Ban, title: "Declined.", text: "Nothing was run." },
  expired: { tone: "neutral", icon: Clock, title: "Expired.", text: "Nothing was run." },
  elsewhere: { tone: "neutral", icon: Info, title: "Ended elsewhere.", text: "Activity shows what became of it." },
} as const;

/**
 * Says how a confirmation ended. The host only stops listing it, so this goes by the owner's
 * answer here, its last known state, and the time at which it went.
 */
export function Ending({ last, answer, at }: { last: Confirmation; answer?: Answer; at: number }) {
  const late = at >= Date.parse(last.expires) - 500;
  const ending =
    late && answer !== "declined" ? "expired" : (answer ?? (last.state === "approved" ? "confirmed" : "elsewhere"));
  const { tone, icon, title, text } = endings[ending];
  return (
    <Notice tone={tone} icon={icon}>
      <strong>{title}</strong> {text}
    </Notice>
  );
}

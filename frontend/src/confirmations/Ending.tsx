import { Ban, CircleCheck, Clock, Info } from "lucide-preact";
import type { Confirmation } from "../api/types";
import { Notice } from "../ui/Notice";

export type Answer = "confirmed" | "declined";

const endings = {
  confirmed: { tone: "good", icon: CircleCheck, title: "Confirmed.", text: "Activity shows how the call went." },
  declined: { tone: "neutral", icon: Ban, title: "Declined.", text: "Nothing was run." },
  expired: { tone: "neutral", icon: Clock, title: "Expired.", text: "Its time ran out. Activity has the record." },
  elsewhere: { tone: "neutral", icon: Info, title: "Ended elsewhere.", text: "Activity shows what became of it." },
} as const;

interface Props {
  last: Confirmation;
  /** What the owner answered on this page. */
  answer?: Answer;
  /** When the confirmation left the list. */
  at: number;
}

/** The host only stops listing a confirmation, so how it ended is inferred. */
function infer({ last, answer, at }: Props): keyof typeof endings {
  if (answer === "declined" || (answer && last.state === "open")) return answer;
  if (at >= Date.parse(last.expires) - 500) return "expired";
  return last.state === "approved" ? "confirmed" : "elsewhere";
}

export function Ending(props: Props) {
  const { tone, icon, title, text } = endings[infer(props)];
  return (
    <Notice tone={tone} icon={icon}>
      <strong>{title}</strong> {text}
    </Notice>
  );
}

import { Ban, CircleCheck, Clock, Info } from "lucide-preact";
import { useQuery } from "../api/useQuery";
import { useT } from "../language/translate";
import { Notice } from "../ui/Notice";

const endings = {
  dispatched: { tone: "good", icon: CircleCheck, title: "Confirmed.", text: "Activity shows how the call went." },
  declined: { tone: "neutral", icon: Ban, title: "Declined.", text: "Nothing was run." },
  expired: { tone: "neutral", icon: Clock, title: "Expired.", text: "Its time ran out, and nothing was run." },
  voided: { tone: "neutral", icon: Ban, title: "Voided.", text: "It was no longer allowed, and nothing was run." },
  // The host keeps only the latest endings.
  forgotten: { tone: "neutral", icon: Info, title: "Ended.", text: "Activity shows what became of it." },
} as const;

/** How a confirmation that is no longer listed ended. */
export function Ending({ id }: { id: string }) {
  const t = useT();
  const query = useQuery("confirmation.ended", {});
  if (query.loading) return null;
  const { tone, icon, title, text } = endings[query.data?.find((ending) => ending.id === id)?.state ?? "forgotten"];
  return (
    <Notice tone={tone} icon={icon}>
      <strong>{t(title)}</strong> {t(text)}
    </Notice>
  );
}

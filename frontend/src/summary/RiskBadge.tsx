import type { Risk } from "../api/types";
import { useT } from "../language/translate";
import { Badge } from "../ui/Notice";

const tones = { low: "neutral", medium: "neutral", high: "warn", irreversible: "bad" } as const;

export function RiskBadge({ risk }: { risk: Risk }) {
  const t = useT();
  return <Badge tone={tones[risk]}>{t("Risk: {risk}", { risk: t(risk) })}</Badge>;
}

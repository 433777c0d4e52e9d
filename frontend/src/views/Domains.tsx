import { Globe } from "lucide-preact";
import { Foreign } from "../summary/Foreign";

/** The outside addresses that a view can send what it sees to. */
export function Domains({ lead, domains }: { lead: string; domains: string[] }) {
  if (domains.length === 0) return null;
  return (
    <p class="view-domains small warning">
      <Globe aria-hidden />
      {lead}
      {[...new Set(domains)].map((domain) => (
        <Foreign key={domain} text={domain} />
      ))}
    </p>
  );
}

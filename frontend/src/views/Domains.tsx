import { Globe } from "lucide-preact";
import { Foreign } from "../summary/Foreign";

/** The outside addresses that a view can send what it sees to. */
export function Domains({ lead, domains, anyHost }: { lead: string; domains: string[]; anyHost: boolean }) {
  if (domains.length === 0) return null;
  return (
    <p class="view-domains small warning">
      <Globe aria-hidden />
      {lead}
      {[...new Set(domains)].map((domain) => (
        <Foreign key={domain} text={domain} />
      ))}
      {anyHost && <strong>and any host, since it may show another site</strong>}
    </p>
  );
}

/** Those that a tool's view asks for, by their key in its csp. */
export function AskedDomains({ csp }: { csp: Record<string, string[]> }) {
  return <Domains lead="Its view asks to reach" domains={Object.values(csp).flat()} anyHost={"frameDomains" in csp} />;
}

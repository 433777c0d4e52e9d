import type { Acceptance, Client } from "../api/types";
import { Checkbox } from "../ui/Choice";
import { ClientField, firstLimits, LimitFields, ToolChoice } from "./fields";

interface Props {
  clients: Client[];
  /** Those that a grant could cover. */
  tools: string[];
  grant: Acceptance["grant"];
  onChange: (grant: Acceptance["grant"]) => void;
}

/** Offers a grant with a review. */
export function ReviewGrant({ clients, tools, grant, onChange }: Props) {
  const client = clients[0]?.name;
  if (!client || tools.length === 0) return null;
  return (
    <div class="also-allow">
      <Checkbox
        checked={Boolean(grant)}
        onChange={(on) => onChange(on ? { ...firstLimits, client, tools: [] } : undefined)}
      >
        {grant ? "Also allow a client to use some of these without asking, with any arguments" : "Also allow…"}
      </Checkbox>
      {grant && (
        <div class="terms">
          <div class="policy">
            <ClientField clients={clients} value={grant.client} onChange={(client) => onChange({ ...grant, client })} />
            <LimitFields value={grant} onChange={onChange} />
          </div>
          <ToolChoice tools={tools} chosen={grant.tools} onChange={(tools) => onChange({ ...grant, tools })} />
        </div>
      )}
    </div>
  );
}

import type { Policy } from "../api/types";
import { type Option, Select } from "../ui/Choice";
import { levelOf, levelOptions, reachOf, reachOptions, typeOptions, withLevel, withReach, withType } from "./policy";

interface Props {
  tool: string;
  policy: Policy;
  declared: Policy;
  pools: string[];
  onChange: (policy: Policy) => void;
}

export function PolicyControls({ tool, policy, declared, pools, onChange }: Props) {
  return (
    <fieldset class="policy" aria-label={`Policy of ${tool}`}>
      <Select
        label="Type"
        value={policy.mcpletType ?? "action"}
        options={typeOptions(declared)}
        onChange={(type) => onChange(withType(policy, declared, type))}
      />
      <Select
        label="Confirmation"
        value={levelOf(policy)}
        options={levelOptions(policy, declared)}
        onChange={(level) => onChange(withLevel(policy, level))}
      />
      <Select
        label="Visible to"
        value={reachOf(policy)}
        options={reachOptions(policy, declared)}
        onChange={(reach) => onChange(withReach(policy, reach))}
      />
      <Select
        label="Pool"
        value={policy.pool ?? ""}
        options={declared.pool ? [{ value: declared.pool, label: declared.pool }] : poolOptions(pools, policy.pool)}
        onChange={(pool) => onChange({ ...policy, pool: pool || undefined })}
      />
    </fieldset>
  );
}

function poolOptions(pools: string[], current = ""): Option<string>[] {
  return [...new Set(["", ...pools, current])].map((value) => ({ value, label: value || "No pool" }));
}

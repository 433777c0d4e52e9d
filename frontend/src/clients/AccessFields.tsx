import type { Access, Client } from "../api/types";
import { Checkbox } from "../ui/Choice";
import { PoolChoice } from "./Pools";

interface AccessProps {
  access: Access;
  kind: Client["kind"];
  onChange: (access: Access) => void;
}

export function AccessFields({ access, kind, onChange }: AccessProps) {
  const pools = <PoolChoice chosen={access.pools} onChange={(pools) => onChange({ ...access, pools })} />;
  if (kind === "a2a") return pools;
  return (
    <>
      {pools}
      <Checkbox
        checked={access.compact}
        hint="For big catalogues: it sees only a tool that searches and a tool that calls."
        onChange={(compact) => onChange({ ...access, compact })}
      >
        Compact tool list
      </Checkbox>
      <Checkbox
        checked={access.forms}
        hint="It sees a tool that asks you for credentials in a form, and never gets the values."
        onChange={(forms) => onChange({ ...access, forms })}
      >
        Tool for forms
      </Checkbox>
      {!kind && (
        <Checkbox
          checked={access.apps}
          hint="It shows MCP Apps itself, so it also gets the tools that are only for views."
          onChange={(apps) => onChange({ ...access, apps })}
        >
          Renders views
        </Checkbox>
      )}
    </>
  );
}

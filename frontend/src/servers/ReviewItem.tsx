import { ChevronDown } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ReviewTool } from "../api/types";
import { authorize } from "../factor/authorize";
import { Foreign, ForeignBlock } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Choice";
import { Badge, Problem, Sentence } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { AskedDomains } from "../views/Domains";
import { Diff } from "./Diff";
import type { Decision } from "./decisions";
import { PolicyControls } from "./PolicyControls";
import { withAuth } from "./policy";

interface Props {
  tool: ReviewTool;
  decision: Decision;
  /** Undefined while they load. */
  pools?: string[];
  onPoolAdded: () => void;
  onChange: (change: Partial<Decision>) => void;
}

export function ReviewItem({ tool, decision: { accept, policy }, pools, onPoolAdded, onChange }: Props) {
  const [open, setOpen] = useState(tool.state === "changed");
  const missingPool = policy.pool && pools && !pools.includes(policy.pool) ? policy.pool : undefined;
  return (
    <li class="review-item">
      <div class="row">
        <Checkbox
          checked={accept}
          disabled={tool.broken}
          onChange={(checked) => onChange({ accept: checked, policy: withAuth(policy) })}
        >
          <strong>
            <Foreign text={tool.name} />
          </strong>
        </Checkbox>
        {tool.state === "changed" && <Badge tone="warn">Changed</Badge>}
        {tool.view && <Badge>View</Badge>}
        {tool.broken && <Badge tone="bad">Cannot be accepted</Badge>}
        <button type="button" class="disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
          {tool.previous ? "What changed" : "Definition"}
          <ChevronDown aria-hidden />
        </button>
      </div>
      {tool.description && (
        <div class="quote">
          <ForeignBlock text={tool.description} label={`Description of ${tool.name}`} />
        </div>
      )}
      <AskedDomains csp={tool.domains} />
      {missingPool && !tool.broken ? (
        <MissingPool name={missingPool} onAdded={onPoolAdded} />
      ) : (
        !tool.admissible &&
        !accept && (
          <p class="about warning">
            <Sentence text={tool.reason} />
          </p>
        )
      )}
      {!tool.broken && (
        <PolicyControls
          tool={tool.name}
          policy={policy}
          declared={tool.declared}
          pools={pools ?? []}
          onChange={(next) => onChange({ policy: next })}
        />
      )}
      {open && (
        <div class="definition">
          {tool.previous ? (
            <Diff before={tool.previous} after={tool.definition} />
          ) : (
            <ForeignBlock text={tool.definition} label={`Definition of ${tool.name}`} />
          )}
        </div>
      )}
    </li>
  );
}

function MissingPool({ name, onAdded }: { name: string; onAdded: () => void }) {
  const action = useAction();
  return (
    <div class="row">
      <p class="about warning">
        It is not routed until the pool <Foreign text={name} /> exists.
      </p>
      <Button
        busy={action.busy}
        onClick={() => action.run(() => authorize("pool.add", { name, rate: 0 }).then(onAdded))}
      >
        Create the pool
      </Button>
      <Problem message={action.error} />
    </div>
  );
}

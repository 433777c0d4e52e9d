import type { Confirmation, Terms } from "../api/types";
import { Foreign } from "../summary/Foreign";
import { Checkbox } from "../ui/Choice";
import { Conditions, firstLimits, LimitFields } from "./fields";

interface Props {
  confirmation: Confirmation;
  /** Undefined while it is off. */
  terms?: Terms;
  /** An answer is on its way, with these terms. */
  locked: boolean;
  onChange: (terms?: Terms) => void;
}

/** Offers a grant with a confirmation. Its terms are on screen whenever they would be sent. */
export function AlsoAllow({ confirmation: { caller, tool, folders }, terms, locked, onChange }: Props) {
  const suggested = folders.map(({ argument, folder }) => ({ argument, under: folder }));
  return (
    <fieldset class="also-allow" disabled={locked}>
      <Checkbox
        checked={Boolean(terms)}
        onChange={(on) => onChange(on ? { ...firstLimits, constraints: suggested } : undefined)}
      >
        {terms ? (
          <>
            Also allow {caller} to use <Foreign text={tool} /> without asking,{" "}
            {terms.constraints.length > 0 ? "within these limits" : <Conditions constraints={[]} />}
          </>
        ) : (
          "Also allow…"
        )}
      </Checkbox>
      {terms && (
        <div class="terms">
          <div class="policy">
            <LimitFields value={terms} onChange={onChange} />
          </div>
          {suggested.map((constraint) => {
            const others = terms.constraints.filter(({ argument }) => argument !== constraint.argument);
            return (
              <Checkbox
                key={constraint.argument}
                checked={others.length < terms.constraints.length}
                onChange={(on) => onChange({ ...terms, constraints: on ? [...others, constraint] : others })}
              >
                Only <Conditions constraints={[constraint]} />
              </Checkbox>
            );
          })}
        </div>
      )}
    </fieldset>
  );
}

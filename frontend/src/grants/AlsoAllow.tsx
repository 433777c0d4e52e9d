import type { Confirmation, Terms } from "../api/types";
import { useT } from "../language/translate";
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
  const t = useT();
  const suggested = folders.map(({ argument, folder }) => ({ argument, under: folder }));
  return (
    <fieldset class="also-allow" disabled={locked}>
      <Checkbox
        checked={Boolean(terms)}
        onChange={(on) => onChange(on ? { ...firstLimits, constraints: suggested } : undefined)}
      >
        {terms
          ? t.parts("Also allow {caller} to use {tool} without asking, {limits}", {
              caller,
              tool: <Foreign text={tool} />,
              limits: terms.constraints.length > 0 ? t("within these limits") : t("with any arguments"),
            })
          : t("Also allow…")}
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
                {t.parts("Only {condition}", { condition: <Conditions constraints={[constraint]} /> })}
              </Checkbox>
            );
          })}
        </div>
      )}
    </fieldset>
  );
}

import type { Client, Constraint, Limits } from "../api/types";
import { useT } from "../language/translate";
import { Foreign } from "../summary/Foreign";
import { Checkbox, named, Select } from "../ui/Choice";

const durations = [
  [600, "10 minutes"],
  [3600, "One hour"],
  [8 * 3600, "8 hours"],
  [24 * 3600, "One day"],
  [7 * 24 * 3600, "One week"],
  [0, "Until revoked"],
] as const;
const counts = [1, 5, 10, 25, 100, 1000, 0];

export const firstLimits: Limits = { seconds: 3600, count: 0 };

export function LimitFields<T extends Limits>({ value, onChange }: { value: T; onChange: (value: T) => void }) {
  const t = useT();
  const calls = (n: number) => (n === 1 ? t("1 call") : t("{count} calls", { count: n.toLocaleString(t.language) }));
  return (
    <>
      <Select
        label={t("For")}
        value={String(value.seconds)}
        options={durations.map(([seconds, label]) => ({ value: String(seconds), label: t(label) }))}
        onChange={(seconds) => onChange({ ...value, seconds: Number(seconds) })}
      />
      <Select
        label={t("At most")}
        value={String(value.count)}
        options={counts.map((n) => ({ value: String(n), label: n ? calls(n) : t("No limit") }))}
        onChange={(n) => onChange({ ...value, count: Number(n) })}
      />
    </>
  );
}

export function ClientField(props: { clients: Client[]; value: string; onChange: (client: string) => void }) {
  const options = named(props.clients.map(({ name }) => name));
  return <Select label="Client" value={props.value} options={options} onChange={props.onChange} />;
}

interface ToolProps {
  tools: string[];
  chosen: string[];
  onChange: (tools: string[]) => void;
}

export function ToolChoice({ tools, chosen, onChange }: ToolProps) {
  return (
    <fieldset>
      <legend>May use without asking</legend>
      <div class="tool-choice">
        {tools.map((name) => (
          <Checkbox
            key={name}
            checked={chosen.includes(name)}
            onChange={(on) => onChange(on ? [...chosen, name] : chosen.filter((tool) => tool !== name))}
          >
            <Foreign text={name} />
          </Checkbox>
        ))}
      </div>
    </fieldset>
  );
}

/** Finishes a sentence about what a grant covers. */
export function Conditions({ constraints }: { constraints: Constraint[] }) {
  const t = useT();
  if (constraints.length === 0) return t("with any arguments");
  return (
    <>
      {constraints.map(({ argument, under, equals }, i) => (
        <span key={i}>
          {i === 0 ? `${t("where")} ` : ` ${t("and")} `}
          {t.parts(under ? "{argument} is under {value}" : "{argument} is {value}", {
            argument: <Foreign text={argument} />,
            value: <Foreign text={under || JSON.stringify(equals)} />,
          })}
        </span>
      ))}
    </>
  );
}

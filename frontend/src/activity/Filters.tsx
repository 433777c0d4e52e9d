import type { AuditRecord, Outcome } from "../api/types";
import { useQuery } from "../api/useQuery";
import { optionsOf, Select } from "../ui/Choice";
import { Field } from "../ui/Field";
import { outcomes } from "./outcomes";
import { type Period, periods } from "./period";

export interface Filter extends Period {
  caller?: string;
  server?: string;
  tool?: string;
  outcome?: Outcome;
}

interface Props {
  filter: Filter;
  /** The records in view, which may name clients and servers that are gone. */
  records: AuditRecord[];
  onChange: (filter: Filter) => void;
}

export function Filters({ filter, records, onChange }: Props) {
  const known = {
    caller: useQuery("client.list", {}, "policy").data ?? [],
    server: useQuery("server.list", {}, "policy").data ?? [],
    tool: (useQuery("tool.list", {}, "policy").data ?? []).filter(
      ({ server }) => !filter.server || server === filter.server,
    ),
  };

  function options(field: "caller" | "server" | "tool") {
    const names = [
      "",
      filter[field] ?? "",
      ...known[field].map(({ name }) => name),
      ...records.map((record) => record[field]),
    ];
    return [...new Set(names)].sort().map((value) => ({ value, label: value || "All" }));
  }

  const set = (field: keyof Filter) => (value: string) => onChange({ ...filter, [field]: value || undefined });
  return (
    <div class="filters">
      <Select label="Caller" value={filter.caller ?? ""} options={options("caller")} onChange={set("caller")} />
      <Select label="Server" value={filter.server ?? ""} options={options("server")} onChange={set("server")} />
      <Select label="Tool" value={filter.tool ?? ""} options={options("tool")} onChange={set("tool")} />
      <Select
        label="Outcome"
        value={filter.outcome ?? ""}
        options={[
          { value: "", label: "All" },
          // Damage is found on reading, so the host cannot search for it.
          ...Object.entries(outcomes)
            .filter(([value]) => value !== "damaged")
            .map(([value, { label }]) => ({ value, label })),
        ]}
        onChange={set("outcome")}
      />
      <Select label="Time" value={filter.period ?? ""} options={optionsOf(periods)} onChange={set("period")} />
      {filter.period === "dates" && (
        <>
          <Field label="First day" type="date" optional value={filter.first ?? ""} onInput={set("first")} />
          <Field label="Last day" type="date" optional value={filter.last ?? ""} onInput={set("last")} />
        </>
      )}
    </div>
  );
}

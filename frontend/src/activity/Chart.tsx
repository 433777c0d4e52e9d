import { useEffect } from "preact/hooks";
import { onChange } from "../api/session";
import type { Counts, Outcome, RecordFilter } from "../api/types";
import { useQuery } from "../api/useQuery";
import { count } from "../ui/format";
import { Problem } from "../ui/Notice";
import type { Bars } from "./period";

/** From the foot of a bar up. Each has its own fill as well as its own colour. */
const kinds: { name: string; label: string; outcomes: Outcome[] }[] = [
  { name: "ran", label: "OK", outcomes: ["ok", "repeated"] },
  { name: "idle", label: "Not completed", outcomes: ["pending", "cancelled", "declined", "expired"] },
  { name: "refused", label: "Refused", outcomes: ["refused"] },
  { name: "failed", label: "Error or unknown", outcomes: ["error", "unknown"] },
];

const byTime = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });
const byDay = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
/** The least time between two redrawings, in milliseconds. */
const pause = 1500;

const sum = (numbers: number[]) => numbers.reduce((total, n) => total + n, 0);
const byKind = (counts: Counts) => kinds.map(({ outcomes }) => sum(outcomes.map((outcome) => counts[outcome] ?? 0)));

export function Chart({ filter, bars: { edges, title } }: { filter: RecordFilter; bars: Bars }) {
  const query = useQuery("record.count", { ...filter, edges: edges.map((edge) => edge.toISOString()) });
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const unsubscribe = onChange("records", () => {
      timer ??= setTimeout(() => {
        timer = undefined;
        query.reload();
      }, pause);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, []);

  const format = edges.every((edge) => edge.getHours() === edges[0]?.getHours() && edge.getMinutes() === 0)
    ? byDay
    : byTime;
  const bars = edges.slice(0, -1).map((edge, i) => ({
    key: edge.getTime(),
    from: format.format(edge),
    counts: byKind(query.data?.[i] ?? {}),
  }));
  const totals = kinds.map((_, kind) => sum(bars.map(({ counts }) => counts[kind] ?? 0)));
  const highest = Math.max(...bars.map(({ counts }) => sum(counts)));
  const told = (counts: number[]) =>
    kinds
      .flatMap(({ label }, kind) => (counts[kind] ? `${label} ${counts[kind].toLocaleString("en")}` : []))
      .join(", ");

  return (
    <figure class="card chart" aria-label="Calls over time">
      <figcaption>
        <span>
          <strong>{query.data ? count(sum(totals), "call") : "Calls"}</strong> <span class="muted">{title}</span>
        </span>
        {kinds.map(({ name, label }, kind) => (
          <span key={name} class="key muted small">
            <i class={name} /> {label} {totals[kind]?.toLocaleString("en")}
          </span>
        ))}
      </figcaption>
      <Problem message={query.error} />
      <div class="bars" aria-hidden>
        {bars.map(({ key, from, counts }) => (
          <div key={key} title={`${from}: ${told(counts) || "no calls"}`}>
            {kinds.map(({ name }, kind) => {
              const calls = counts[kind] ?? 0;
              return calls > 0 && <i key={name} class={name} style={{ height: `${(100 * calls) / highest}%` }} />;
            })}
          </div>
        ))}
      </div>
      <div class="axis muted small" aria-hidden>
        <span>{bars[0]?.from}</span>
        {highest > 0 && <span>Tallest bar: {count(highest, "call")}</span>}
        <span>{bars.at(-1)?.from}</span>
      </div>
      <ul class="unseen">
        {bars.map(({ key, from, counts }) => sum(counts) > 0 && <li key={key}>{`From ${from}: ${told(counts)}`}</li>)}
      </ul>
    </figure>
  );
}

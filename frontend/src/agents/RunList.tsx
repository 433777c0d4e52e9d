import type { Run } from "../api/types";
import { href } from "../shell/route";
import { moment } from "../ui/format";
import { Badge, Sentence } from "../ui/Notice";
import { lengthOf, senderOf, statuses, titleOf } from "./standing";

/** `all` holds the runs of their delegates too. */
export function RunList({ label, runs, all }: { label: string; runs: Run[]; all: Run[] }) {
  return (
    <ul class="card list" aria-label={label}>
      {runs.map((run) => {
        const { Icon, tone } = statuses[run.status];
        const delegates = [...new Set(delegatesOf(run, all))].join(", ");
        return (
          <li key={run.id}>
            <a class="item" href={href("agents", "run", run.id)}>
              <span class="tile">
                <Icon class={run.status === "running" ? "spinner" : undefined} aria-hidden />
              </span>
              <div class="body">
                <span>
                  <strong>{titleOf(run)}</strong>
                  {delegates && <span class="muted"> → {delegates}</span>}
                </span>
                <span class="muted small">
                  {moment(run.started)} · From {senderOf(run)}
                  {run.ended && ` · Took ${lengthOf(run)}`}
                </span>
                {run.problem && run.status !== "cancelled" && (
                  <span class="small clip">
                    <Sentence text={run.problem} />
                  </span>
                )}
              </div>
              <Badge tone={tone}>{statuses[run.status].label}</Badge>
            </a>
          </li>
        );
      })}
    </ul>
  );
}

function delegatesOf(run: Run, all: Run[]): string[] {
  return all
    .filter(({ parent }) => parent === run.id)
    .sort((a, b) => Date.parse(a.started) - Date.parse(b.started))
    .flatMap((child) => [child.agent, ...delegatesOf(child, all)]);
}

import type { Agent, Schedule } from "../api/types";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";

type Reach = Pick<Schedule, "agents" | "pools">;

/** The pools that a schedule's agents have, and cannot use on its tasks. */
export function lacking(schedule: Reach, agents: Agent[]): string[] {
  const pools = agents.filter(({ name }) => schedule.agents.includes(name)).flatMap((agent) => agent.pools);
  return [...new Set(pools)].filter((pool) => !schedule.pools.includes(pool));
}

interface Props {
  schedule: Reach;
  agents: Agent[];
  onChange: (pools: string[]) => void;
}

export function PoolWarning({ schedule, agents, onChange }: Props) {
  const missing = lacking(schedule, agents);
  return (
    <div class="live" role="status">
      {missing.length > 0 && (
        <Notice tone="warn">
          <div class="row apart offer">
            <div>
              {agents.map((agent) => {
                const pools = lacking(schedule, [agent]).join(", ");
                return (
                  pools && (
                    <p key={agent.name}>
                      On this schedule’s tasks, <strong>{agent.name}</strong> cannot use <strong>{pools}</strong>.
                    </p>
                  )
                );
              })}
            </div>
            <Button onClick={() => onChange([...schedule.pools, ...missing])}>
              {missing.length === 1 ? "Add that pool" : "Add those pools"}
            </Button>
          </div>
        </Notice>
      )}
    </div>
  );
}

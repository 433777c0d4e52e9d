import { useQuery } from "../api/useQuery";
import { Loaded } from "../ui/Screen";
import { AgentEditor } from "./AgentEditor";
import { Overview } from "./Overview";
import { RunScreen } from "./RunScreen";
import { ScheduleEditor } from "./ScheduleEditor";

/** `page` is "run", "agent" or "schedule". An editor with no name makes a new one. */
export function Agents({ page, name }: { page?: string; name?: string }) {
  const dashboard = useQuery("agent.list", {}, "policy", "runs");
  const models = useQuery("model.list", {}, "policy");
  if (!dashboard.data || !models.data) {
    return (
      <div class="screen">
        {dashboard.data ? (
          <Loaded query={models}>{() => null}</Loaded>
        ) : (
          <Loaded query={dashboard}>{() => null}</Loaded>
        )}
      </div>
    );
  }
  const known = { fleet: dashboard.data, models: models.data };
  if (page === "run" && name) return <RunScreen id={name} fleet={dashboard.data} />;
  if (page === "agent") return <AgentEditor name={name} {...known} />;
  if (page === "schedule") return <ScheduleEditor name={name} {...known} />;
  return <Overview {...known} />;
}

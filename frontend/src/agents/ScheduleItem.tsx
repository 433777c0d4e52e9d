import { CalendarClock, Pause, Play } from "lucide-preact";
import { call } from "../api/session";
import type { Dashboard, Schedule } from "../api/types";
import { authorize } from "../factor/authorize";
import { navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { moment } from "../ui/format";
import { Badge, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { lacking } from "./PoolWarning";
import { describe } from "./timing";

export function ScheduleItem({ schedule, fleet }: { schedule: Schedule; fleet: Dashboard }) {
  const { name, paused } = schedule;
  const starting = useAction();
  const pausing = useAction();
  const due = Object.hasOwn(fleet.due, name) && fleet.due[name];
  const missing = lacking(schedule, fleet.agents);

  function start() {
    pausing.clear();
    starting.run(() => call("schedule.run", { name }).then(({ id }) => navigate("agents", "run", id)));
  }

  function pause() {
    starting.clear();
    pausing.run(() => authorize("schedule.pause", { name, paused: !paused }));
  }

  return (
    <li class="item schedule">
      <span class="tile">
        <CalendarClock aria-hidden />
      </span>
      <div class="body">
        <span class="row">
          <strong>{name}</strong>
          {paused && <Badge>Paused</Badge>}
          {missing.length > 0 && <Badge tone="warn">Lacks {missing.join(", ")}</Badge>}
        </span>
        <span class="muted small">
          {describe(schedule)} · {schedule.agents.join(", ")}
        </span>
        {due && <span class="small">Next run: {moment(due)}</span>}
        <Problem message={starting.error ?? pausing.error} />
      </div>
      <div class="row">
        <Button label={`Run now: ${name}`} busy={starting.busy} disabled={fleet.halted} onClick={start}>
          Run now
        </Button>
        <Button
          look="quiet"
          icon={paused ? Play : Pause}
          label={`${paused ? "Resume" : "Pause"} ${name}`}
          busy={pausing.busy}
          onClick={pause}
        />
        <Button look="quiet" label={`Edit schedule ${name}`} onClick={() => navigate("agents", "schedule", name)}>
          Edit
        </Button>
      </div>
    </li>
  );
}

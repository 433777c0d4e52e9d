import { OctagonX, Play } from "lucide-preact";
import type { Run } from "../api/types";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";

/** Stops everything at one press, and is a banner until the owner lets agents run again. */
export function Switch({ halted, live }: { halted: boolean; live: Run[] }) {
  const action = useAction();
  const parked = live.filter(({ status }) => status === "parked").length;
  const standing = [
    live.length > 0 ? `${count(live.length, "run")} under way` : "Nothing is under way",
    parked > 0 && `${count(parked, "waits", "wait")} for you`,
  ];
  return (
    <div class={halted ? "card item switch halted" : "card item switch"}>
      <span class="tile">{halted ? <OctagonX aria-hidden /> : <span class="lamp" />}</span>
      <div class="body" role="status">
        <strong>{halted ? "Everything is stopped" : "Agents are on"}</strong>
        <span class="muted small">
          {halted
            ? "No agent or schedule runs, and no external agent is served, even after a restart."
            : standing.filter(Boolean).join(" · ")}
        </span>
        <Problem message={action.error} />
      </div>
      <Button
        icon={halted ? Play : OctagonX}
        busy={action.busy}
        onClick={() => action.run(() => authorize("agent.halt", { paused: !halted }))}
      >
        {halted ? "Let agents run again" : "Stop everything"}
      </Button>
    </div>
  );
}

import { ArrowDown, Ban } from "lucide-preact";
import { call } from "../api/session";
import type { Dashboard } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../ui/Button";
import { moment } from "../ui/format";
import { Badge, Problem } from "../ui/Notice";
import { Loaded, Screen } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { back } from "./Editor";
import { Switch } from "./Switch";
import { statuses, titleOf } from "./standing";
import { Timeline } from "./Timeline";

export function RunScreen({ id, fleet }: { id: string; fleet: Dashboard }) {
  const query = useQuery("run.show", { id }, "runs");
  const cancelling = useAction();
  const run = query.data;
  return (
    <Screen
      back={back}
      title={
        run ? (
          <span class="row run-title">
            {titleOf(run)}
            <span role="status">
              <Badge tone={statuses[run.status].tone}>{statuses[run.status].label}</Badge>
            </span>
          </span>
        ) : (
          "Run"
        )
      }
      about={run && `Started ${moment(run.started)}`}
      actions={
        run &&
        !run.ended && (
          <>
            {run.status === "parked" && (
              <Button look="primary" icon={ArrowDown} onClick={toWaiting}>
                Show what waits
              </Button>
            )}
            <Button icon={Ban} busy={cancelling.busy} onClick={() => cancelling.run(() => call("run.cancel", { id }))}>
              Cancel run
            </Button>
          </>
        )
      }
    >
      <Problem message={cancelling.error} />
      {fleet.halted && <Switch halted live={[]} />}
      <Loaded query={query}>{(timeline) => <Timeline run={timeline} />}</Loaded>
    </Screen>
  );
}

/** Brings the held call into view, with what it waits for beneath it. */
function toWaiting() {
  const held = document.querySelector<HTMLElement>(".timeline .call:has(+ :is(.confirmation, .notice)) > button");
  held?.focus({ preventScroll: true });
  held?.scrollIntoView();
}

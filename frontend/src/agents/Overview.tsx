import { Plus, Workflow } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Dashboard, Fleet, Model } from "../api/types";
import { useQuery } from "../api/useQuery";
import { AddModel } from "../chat/AddModel";
import { authorize } from "../factor/authorize";
import { navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { FileButton } from "../ui/FileButton";
import { count } from "../ui/format";
import { Notice, Problem } from "../ui/Notice";
import { Empty, Loaded, Screen, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { AgentItem } from "./AgentItem";
import { RunList } from "./RunList";
import { ScheduleItem } from "./ScheduleItem";
import { Switch } from "./Switch";

/** How many more ended runs are asked for at a time. Those of delegates count. */
const page = 40;

export function Overview({ fleet, models }: { fleet: Dashboard; models: Model[] }) {
  const [limit, setLimit] = useState(page);
  const runs = useQuery("run.list", { limit }, "runs");
  const [loaded, setLoaded] = useState<Fleet>();
  const loading = useAction();
  const all = runs.data ?? [];
  const live = all.filter((run) => !run.ended && !run.parent);
  const past = all.filter((run) => run.ended);
  const begun = fleet.agents.length > 0;

  async function load(file: File) {
    setLoaded(undefined);
    setLoaded(await authorize("agent.load", { text: await file.text() }));
  }

  const adding = (
    <>
      <FileButton accept=".yaml,.yml" busy={loading.busy} onFile={(file) => loading.run(() => load(file))}>
        Load YAML
      </FileButton>
      <Button look="primary" icon={Plus} onClick={() => navigate("agents", "agent")}>
        New agent
      </Button>
    </>
  );

  return (
    <Screen
      title="Agents"
      about="They work while you are away. An action waits for you, unless a grant covers it."
      actions={begun && adding}
    >
      <Problem message={loading.error} />
      <div class="live" role="status">
        {loaded && (
          <Notice tone="good">
            Loaded {count(loaded.agents.length, "agent")} and {count(loaded.schedules.length, "schedule")}.
          </Notice>
        )}
      </div>
      {(begun || fleet.halted) && <Switch halted={fleet.halted} live={live} />}
      {live.length > 0 && (
        <Section title="Under way">
          <RunList label="Runs under way" runs={live} all={all} />
        </Section>
      )}
      {begun ? <Lists fleet={fleet} /> : <FirstSteps models={models} adding={<div class="row">{adding}</div>} />}
      {(begun || past.length > 0) && (
        <Section title="Past runs">
          <Loaded query={runs}>
            {() =>
              past.some((run) => !run.parent) ? (
                <RunList label="Past runs" runs={past.filter((run) => !run.parent)} all={all} />
              ) : (
                <Empty title="No run has ended yet" about="Give an agent a task, or run a schedule now." />
              )
            }
          </Loaded>
          {past.length >= limit && (
            <p class="centre">
              <Button onClick={() => setLimit(limit + page)}>Show older runs</Button>
            </p>
          )}
        </Section>
      )}
    </Screen>
  );
}

function FirstSteps({ models, adding }: { models: Model[]; adding: ComponentChildren }) {
  return models.length > 0 ? (
    <div class="first-steps">
      <Empty
        icon={Workflow}
        title="Now, your first agent"
        about="Say what it is for, and which pools of tools it may use. Then give it a task, or put it on a schedule."
        actions={adding}
      />
    </div>
  ) : (
    <div class="first-steps stack">
      <Empty
        icon={Workflow}
        title="First, a model"
        about="An agent is a model with a prompt and some of your tools. It never sees a stored secret."
      />
      <AddModel models={models} />
    </div>
  );
}

function Lists({ fleet }: { fleet: Dashboard }) {
  return (
    <>
      <Section title="Your agents">
        <ul class="roster" aria-label="Agents">
          {fleet.agents.map((agent) => (
            <AgentItem key={agent.name} agent={agent} halted={fleet.halted} />
          ))}
        </ul>
      </Section>
      <Section
        title="Schedules"
        about="At each time, the Director turns a prompt into a task and hands it to agents."
        actions={
          <Button icon={Plus} onClick={() => navigate("agents", "schedule")}>
            New schedule
          </Button>
        }
      >
        {fleet.schedules.length > 0 ? (
          <ul class="card list" aria-label="Schedules">
            {fleet.schedules.map((schedule) => (
              <ScheduleItem key={schedule.name} schedule={schedule} fleet={fleet} />
            ))}
          </ul>
        ) : (
          <Empty title="No schedules" about="Add one to have your agents work each morning, or every few minutes." />
        )}
      </Section>
    </>
  );
}

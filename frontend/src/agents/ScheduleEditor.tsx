import { useState } from "preact/hooks";
import type { Schedule } from "../api/types";
import { PoolChoice } from "../clients/Pools";
import { authorize } from "../factor/authorize";
import { Checklist } from "../ui/Checklist";
import { optionsOf, Select } from "../ui/Choice";
import { Field, TextField } from "../ui/Field";
import { Problem } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { back, durationField, Editor, type EditorProps, Part, useDraft } from "./Editor";
import { PoolWarning } from "./PoolWarning";
import { TimingFields } from "./TimingFields";
import { ownZone, timingOf, whenOf } from "./timing";

const first: Omit<Schedule, "model" | "agents"> = {
  name: "",
  cron: "0 9 * * *",
  zone: ownZone,
  missed: "run",
  paused: false,
  prompt: "",
  pools: [],
  retries: 2,
  backoff: "30s",
  max_wait: "23h",
};

const missedRules = optionsOf({ run: "Run once, as soon as it can", skip: "Skip it" });

export function ScheduleEditor(props: EditorProps) {
  const { name, fleet, models } = props;
  const agents = fleet.agents.length === 1 ? fleet.agents.map((agent) => agent.name) : [];
  const [schedule] = useState(
    name ? fleet.schedules.find((each) => each.name === name) : { ...first, agents, model: models[0]?.name ?? "" },
  );
  if (schedule) return <ScheduleForm {...props} schedule={schedule} />;
  return (
    <Screen title={name} back={back}>
      <Problem message="There is no such schedule." />
    </Screen>
  );
}

function ScheduleForm({ schedule: { cron, every, ...schedule }, ...props }: EditorProps & { schedule: Schedule }) {
  const { agents, schedules } = props.fleet;
  const { draft, set, bind, changed } = useDraft(() => ({
    ...schedule,
    retries: String(schedule.retries),
    timing: timingOf({ cron, every }),
  }));

  function save() {
    const { timing, name, retries, ...rest } = draft;
    // It may have been paused elsewhere while this was open.
    const paused = schedules.some((stored) => stored.name === name && stored.paused);
    return authorize("agent.set", {
      schedules: [{ ...rest, ...whenOf(timing), name: name.trim(), retries: Number(retries), paused }],
    });
  }

  return (
    <Editor
      {...props}
      noun="schedule"
      about="The Director has a model turn this prompt into a task, and choose among the agents."
      removal="Its run under way, if it has one, is cancelled. Its agents and its past runs stay."
      changed={changed}
      identity={draft}
      onIdentity={set}
      onSave={save}
      opening={<TextField label="Prompt" hint={variables} rows={3} {...bind("prompt")} />}
    >
      <Part title="When" about="A run does not start while the last one is under way.">
        <TimingFields timing={draft.timing} zone={draft.zone} onChange={set} />
        <div class="columns">
          <Select
            label="If a run is missed"
            hint="While this computer slept, or Wicket was locked."
            value={draft.missed}
            options={missedRules}
            onChange={(missed) => set({ missed })}
          />
        </div>
      </Part>
      <Part title="Reach" about="On its tasks, an agent uses only the pools that both it and the schedule have.">
        <Checklist
          legend="Agents"
          names={agents.map(({ name }) => name)}
          chosen={draft.agents}
          onChange={(agents) => set({ agents })}
        />
        <PoolChoice chosen={draft.pools} onChange={(pools) => set({ pools })} />
        <PoolWarning schedule={draft} agents={agents} onChange={(pools) => set({ pools })} />
      </Part>
      <Part title="Limits" about="Only asking the Director’s model is retried, never an agent’s work.">
        <div class="columns">
          <Field label="Retries" hint="From 0 to 8." pattern="\d+" numeric {...bind("retries")} />
          <Field
            {...durationField}
            label="First retry after"
            hint="Such as 30s. Each waits twice as long."
            {...bind("backoff")}
          />
          <Field
            {...durationField}
            label="Time in all"
            hint="Such as 23h. Waiting for you counts."
            {...bind("max_wait")}
          />
        </div>
      </Part>
    </Editor>
  );
}

const variables = (
  <>
    <code>{"{{date}}"}</code>, <code>{"{{time}}"}</code> and <code>{"{{weekday}}"}</code> become those of each run.
  </>
);

import { Bot, Send } from "lucide-preact";
import { useState } from "preact/hooks";
import { indent, members } from "../api/json";
import { call } from "../api/session";
import type { Agent } from "../api/types";
import { useQuery } from "../api/useQuery";
import { navigate } from "../shell/route";
import { ForeignBlock } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { count } from "../ui/format";

export function AgentItem({ agent, halted }: { agent: Agent; halted: boolean }) {
  const { name, card, pools, delegates, steps } = agent;
  const [asking, setAsking] = useState(false);
  const facts = {
    Pools: pools.join(", ") || "None",
    Delegates: delegates.join(", "),
    "Your steps": steps.map((step) => step.call).join(", "),
    Limits: `${count(agent.max_steps, "reply", "replies")}, ${agent.max_time} at work, ${agent.max_wait} in all`,
  };
  return (
    <li class="card">
      <div class="item">
        <span class="tile">
          <Bot aria-hidden />
        </span>
        <div class="body">
          <strong>{card.displayName || name}</strong>
          <span class="muted small">{[card.displayName && name, agent.model].filter(Boolean).join(" · ")}</span>
        </div>
      </div>
      <p class="purpose">{card.description || agent.prompt}</p>
      <dl class="small">
        {Object.entries(facts).map(
          ([label, value]) =>
            value && (
              <div key={label}>
                <dt class="muted">{label}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      <div class="row apart">
        <Button icon={Send} label={`Give a task to ${name}`} disabled={halted} onClick={() => setAsking(true)}>
          Give a task
        </Button>
        <Button look="quiet" label={`Edit agent ${name}`} onClick={() => navigate("agents", "agent", name)}>
          Edit
        </Button>
      </div>
      {asking && <GiveTask name={name} onClose={() => setAsking(false)} />}
    </li>
  );
}

function GiveTask({ name, onClose }: { name: string; onClose: () => void }) {
  const [task, setTask] = useState("");
  const [parameters, setParameters] = useState("");
  const definition = useQuery("agent.show", { name }).data?.text;
  const schema = members(members(definition).get("card")).get("inputSchema");
  const start = () =>
    call("agent.run", { agent: name, task, parameters }).then(({ id }) => navigate("agents", "run", id));
  return (
    <FormDialog title={`Give a task to ${name}`} verb="Start" onSubmit={start} onClose={onClose}>
      <TextField label="Task" optional={Boolean(schema)} focus value={task} onInput={setTask} />
      {schema && (
        <>
          <TextField
            label="Parameters"
            hint="A JSON object that fits its input schema."
            placeholder="{}"
            rows={3}
            optional
            value={parameters}
            onInput={setParameters}
          />
          <details class="more-fields">
            <summary>Its input schema</summary>
            <ForeignBlock text={indent(schema)} label="Input schema" />
          </details>
        </>
      )}
    </FormDialog>
  );
}

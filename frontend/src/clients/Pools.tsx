import { Layers, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Pool } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Checklist } from "../ui/Checklist";
import { Select } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { Field, TextField } from "../ui/Field";
import { count } from "../ui/format";
import { Empty, Loaded, Section } from "../ui/Screen";
import { type Period, periods, perPeriod } from "./rate";

export function Pools() {
  const pools = useQuery("pool.list", {}, "policy");
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Pools"
      about="A tool in a pool is open only to the clients that are given that pool."
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add pool
        </Button>
      }
    >
      <Loaded query={pools}>
        {(list) =>
          list.length === 0 ? (
            <Empty title="No pools" about="Add one to keep some tools from some clients, or to limit their rate." />
          ) : (
            <ul class="card list" aria-label="Pools">
              {list.map((pool) => (
                <PoolItem key={pool.name} pool={pool} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {adding && <PoolDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

function PoolItem({ pool }: { pool: Pool }) {
  const { name, domains } = pool;
  const { calls, period } = perPeriod(pool.rate);
  const [editing, setEditing] = useState(false);
  const [removing, setRemoving] = useState(false);
  return (
    <li class="item">
      <span class="tile">
        <Layers aria-hidden />
      </span>
      <div class="body">
        <strong>{name}</strong>
        <span class="muted small">
          {calls ? `At most ${count(calls, "call")} per ${period}` : "No rate limit"} ·{" "}
          {domains.length > 0 ? `Only ${domains.join(", ")}` : "Any domain"}
        </span>
      </div>
      <div class="row">
        <Button look="quiet" label={`Edit pool ${name}`} onClick={() => setEditing(true)}>
          Edit
        </Button>
        <Button look="quiet" icon={Trash2} label={`Remove pool ${name}`} onClick={() => setRemoving(true)} />
      </div>
      {editing && <PoolDialog pool={pool} onClose={() => setEditing(false)} />}
      {removing && (
        <FormDialog
          title={`Remove ${name}?`}
          verb="Remove pool"
          danger
          onSubmit={() => authorize("pool.remove", { name })}
          onClose={() => setRemoving(false)}
        >
          <p>A tool is not routed while its pool is missing.</p>
        </FormDialog>
      )}
    </li>
  );
}

function PoolDialog({ pool, onClose }: { pool?: Pool; onClose: () => void }) {
  const [name, setName] = useState(pool?.name ?? "");
  const saved = perPeriod(pool?.rate ?? 0);
  const [calls, setCalls] = useState(String(saved.calls || ""));
  const [period, setPeriod] = useState(saved.period);
  const [domains, setDomains] = useState(pool?.domains.join("\n") ?? "");
  // A new pool that has the name of another must not clear that one's domains.
  const listed = domains.toLowerCase().match(/[^\s,]+/g) ?? (pool && []);
  const save = () =>
    authorize("pool.add", { name: name.trim(), rate: Number(calls) / periods[period], domains: listed });
  return (
    <FormDialog
      title={pool ? `Edit ${pool.name}` : "Add a pool"}
      verb={pool ? "Save" : "Add"}
      onSubmit={save}
      onClose={onClose}
    >
      {!pool && <Field label="Name" focus value={name} onInput={setName} />}
      <div class="columns">
        <Field
          label="Calls, at most"
          hint="Leave it empty for no limit."
          type="number"
          optional
          value={calls}
          onInput={setCalls}
        />
        <Select
          label="Per"
          value={period}
          options={Object.keys(periods).map((each) => ({ value: each as Period, label: each }))}
          onChange={setPeriod}
        />
      </div>
      <TextField
        label="Domains"
        hint="One a line, or none for any. Its remote servers may be only at these, and their views reach only these. This does not limit what a server itself connects to."
        placeholder={"example.com\n*.example.com"}
        rows={3}
        optional
        value={domains}
        onInput={setDomains}
      />
    </FormDialog>
  );
}

/** Chooses the pools that a caller is given. */
export function PoolChoice({ chosen, onChange }: { chosen: string[]; onChange: (pools: string[]) => void }) {
  const pools = useQuery("pool.list", {}, "policy");
  return (
    <Loaded query={pools}>
      {(list) => (
        <Checklist legend="Pools" names={list.map(({ name }) => name)} chosen={chosen} onChange={onChange}>
          <p class="about">
            {list.length === 0 && "You have no pools yet. "}The tools that are in no pool are always in reach.
          </p>
        </Checklist>
      )}
    </Loaded>
  );
}

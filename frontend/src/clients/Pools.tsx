import { Layers, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Pool } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { count } from "../ui/format";
import { Empty, Loaded, Section } from "../ui/Screen";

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
      {adding && <AddPool onClose={() => setAdding(false)} />}
    </Section>
  );
}

function PoolItem({ pool: { name, rate } }: { pool: Pool }) {
  const [removing, setRemoving] = useState(false);
  return (
    <li class="item">
      <span class="tile">
        <Layers aria-hidden />
      </span>
      <div class="body">
        <strong>{name}</strong>
        <span class="muted small">{rate ? `At most ${count(rate, "call")} a second` : "No rate limit"}</span>
      </div>
      <Button look="quiet" icon={Trash2} label={`Remove pool ${name}`} onClick={() => setRemoving(true)} />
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

function AddPool({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [rate, setRate] = useState("");
  const add = () => authorize("pool.add", { name: name.trim(), rate: Number(rate) });
  return (
    <FormDialog title="Add a pool" verb="Add" onSubmit={add} onClose={onClose}>
      <Field label="Name" focus value={name} onInput={setName} />
      <Field
        label="Calls a second"
        hint="Leave it empty for no limit."
        type="number"
        optional
        value={rate}
        onInput={setRate}
      />
    </FormDialog>
  );
}

/** Chooses the pools that a client is given. */
export function PoolChoice({ chosen, onChange }: { chosen: string[]; onChange: (pools: string[]) => void }) {
  const pools = useQuery("pool.list", {}, "policy");
  return (
    <fieldset class="stack tight">
      <legend>Pools</legend>
      <Loaded query={pools}>
        {(list) => (
          <>
            {[...new Set([...list.map(({ name }) => name), ...chosen])].map((name) => (
              <Checkbox
                key={name}
                checked={chosen.includes(name)}
                onChange={(on) => onChange(on ? [...chosen, name] : chosen.filter((pool) => pool !== name))}
              >
                {name}
              </Checkbox>
            ))}
            <p class="about">
              {list.length === 0 && "You have no pools yet. "}Every client reaches the tools that are in no pool.
            </p>
          </>
        )}
      </Loaded>
    </fieldset>
  );
}

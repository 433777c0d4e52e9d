import { Bot, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Access, Client } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Grants } from "../grants/Grants";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Choice";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { date } from "../ui/format";
import { Badge } from "../ui/Notice";
import { Empty, Loaded, Screen } from "../ui/Screen";
import { Apps } from "./Apps";
import { Connect, type Credential, Endpoint } from "./Connect";
import { PoolChoice, Pools } from "./Pools";

export function Clients() {
  const clients = useQuery("client.list", {}, "policy");
  const [adding, setAdding] = useState(false);
  const [added, setAdded] = useState<Credential>();
  return (
    <Screen
      title="Clients"
      about="The programs that may call your tools. Each has a token of its own."
      actions={
        <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
          Add client
        </Button>
      }
    >
      <Loaded query={clients}>
        {(list) =>
          list.every(({ kind }) => kind === "agent") ? (
            <Empty
              icon={Bot}
              title="No clients yet"
              about="Add one for each AI app, and paste its settings into that app."
            />
          ) : (
            <ul class="card list" aria-label="Clients">
              {list
                .filter(({ kind }) => kind !== "agent")
                .map((client) => (
                  <ClientItem key={client.name} client={client} />
                ))}
            </ul>
          )
        }
      </Loaded>
      <Apps />
      <Grants clients={clients.data ?? []} />
      <Pools />
      {adding && <AddClient onAdded={setAdded} onClose={() => setAdding(false)} />}
      {added && !adding && <Connect credential={added} onClose={() => setAdded(undefined)} />}
    </Screen>
  );
}

interface AccessProps {
  access: Access;
  kind: Client["kind"];
  onChange: (access: Access) => void;
}

function AccessFields({ access, kind, onChange }: AccessProps) {
  const pools = <PoolChoice chosen={access.pools} onChange={(pools) => onChange({ ...access, pools })} />;
  if (kind === "a2a") return pools;
  return (
    <>
      {pools}
      <Checkbox
        checked={access.compact}
        hint="For big catalogues: it sees only a tool that searches and a tool that calls."
        onChange={(compact) => onChange({ ...access, compact })}
      >
        Compact tool list
      </Checkbox>
      <Checkbox
        checked={access.forms}
        hint="It sees a tool that asks you for credentials in a form, and never gets the values."
        onChange={(forms) => onChange({ ...access, forms })}
      >
        Tool for forms
      </Checkbox>
      {!kind && (
        <Checkbox
          checked={access.apps}
          hint="It shows MCP Apps itself, so it also gets the tools that are only for views."
          onChange={(apps) => onChange({ ...access, apps })}
        >
          Renders views
        </Checkbox>
      )}
    </>
  );
}

function ClientItem({ client }: { client: Client }) {
  const { name, pools, compact, forms, apps } = client;
  const [draft, setDraft] = useState<Access>();
  const [removing, setRemoving] = useState(false);
  return (
    <li class="item">
      <span class="tile">
        <Bot aria-hidden />
      </span>
      <div class="body">
        <strong>{name}</strong>
        <span class="muted small">
          {client.pools.length > 0 ? `Pools: ${client.pools.join(", ")}` : "No pools"} · Added {date(client.created)}
        </span>
      </div>
      <div class="row">
        {compact && <Badge>Compact</Badge>}
        {forms && <Badge>Forms</Badge>}
        {apps && <Badge>Views</Badge>}
        {client.kind === "a2a" && <Badge>External agent</Badge>}
        {client.kind === "chat" && <Badge>Built in</Badge>}
        <Button look="quiet" label={`Edit ${name}`} onClick={() => setDraft({ pools, compact, forms, apps })}>
          Edit
        </Button>
        {client.kind !== "chat" && (
          <Button look="quiet" icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
        )}
      </div>
      {draft && (
        <FormDialog
          title={`Edit ${name}`}
          verb="Save"
          onSubmit={() => authorize("client.set", { name, ...draft })}
          onClose={() => setDraft(undefined)}
        >
          <AccessFields access={draft} kind={client.kind} onChange={setDraft} />
          {client.kind === "a2a" && <Endpoint name={name} />}
        </FormDialog>
      )}
      {removing && (
        <FormDialog
          title={`Remove ${name}?`}
          verb="Remove client"
          danger
          onSubmit={() => authorize("client.remove", { name })}
          onClose={() => setRemoving(false)}
        >
          <p>Its token stops working at once. Its records stay in Activity.</p>
        </FormDialog>
      )}
    </li>
  );
}

function AddClient({ onAdded, onClose }: { onAdded: (credential: Credential) => void; onClose: () => void }) {
  const [name, setName] = useState("");
  const plain = { compact: false, forms: false, apps: false };
  const [access, setAccess] = useState<Access>({ pools: [], ...plain });
  const [external, setExternal] = useState(false);
  const kind = external ? "a2a" : "";
  async function add() {
    const added = await authorize("client.add", { name: name.trim(), kind, ...access, ...(external && plain) });
    onAdded({ ...added, external });
  }
  return (
    <FormDialog title="Add a client" verb="Add" onSubmit={add} onClose={onClose}>
      <Field
        label="Name"
        hint="You will see it on each confirmation and record."
        placeholder="claude-desktop"
        focus
        value={name}
        onInput={setName}
      />
      <Checkbox
        checked={external}
        hint="It calls no tool itself. It gives tasks to your agents over A2A, within its own pools."
        onChange={setExternal}
      >
        External agent
      </Checkbox>
      <AccessFields access={access} kind={kind} onChange={setAccess} />
    </FormDialog>
  );
}

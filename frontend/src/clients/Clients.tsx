import { AppWindow, Bot, Plus, Trash2 } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Access, Client } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Grants } from "../grants/Grants";
import { href } from "../shell/route";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { date } from "../ui/format";
import { Badge } from "../ui/Notice";
import { Empty, Loaded, Screen } from "../ui/Screen";
import { AccessFields } from "./AccessFields";
import { Apps } from "./Apps";
import { Endpoint } from "./Connect";
import { NewClient } from "./NewClient";
import { Pools } from "./Pools";

/** `sought` names a client to point out. */
export function Clients({ sought }: { sought?: string }) {
  const clients = useQuery("client.list", {}, "policy");
  const [adding, setAdding] = useState(false);
  return (
    <Screen
      title="Clients"
      about="The programs that may call your tools. Each has a token of its own."
      actions={
        <>
          <a class="button plain" href={href("move-in", "connect")}>
            <AppWindow aria-hidden />
            Connect an app
          </a>
          <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add client
          </Button>
        </>
      }
    >
      <Loaded query={clients}>
        {(list) =>
          list.every(({ kind }) => kind === "agent") ? (
            <Empty
              icon={Bot}
              title="No clients yet"
              about="Connect an app that Wicket knows, or add a client and paste its settings into any other."
            />
          ) : (
            <ul class="card list" aria-label="Clients">
              {list
                .filter(({ kind }) => kind !== "agent")
                .map((client) => (
                  <ClientItem key={client.name} client={client} sought={client.name === sought} />
                ))}
            </ul>
          )
        }
      </Loaded>
      <Apps />
      <Grants clients={clients.data ?? []} />
      <Pools />
      {adding && <NewClient onClose={() => setAdding(false)} />}
    </Screen>
  );
}

function ClientItem({ client, sought }: { client: Client; sought: boolean }) {
  const { name, pools, compact, forms, apps } = client;
  const [draft, setDraft] = useState<Access>();
  const [removing, setRemoving] = useState(false);
  const ref = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (sought) ref.current?.querySelector("button")?.focus();
  }, [sought]);
  return (
    <li ref={ref} class={sought ? "item sought" : "item"}>
      <span class="tile">
        <Bot aria-hidden />
      </span>
      <div class="body">
        <strong>{name}</strong>
        <span class="muted small">
          {client.pools.length > 0 ? `Pools: ${client.pools.join(", ")}` : "No pools"} · Added {date(client.created)}
        </span>
      </div>
      <div class="row badges">
        {compact && <Badge>Compact</Badge>}
        {forms && <Badge>Forms</Badge>}
        {apps && <Badge>Views</Badge>}
        {client.kind === "a2a" && <Badge>External agent</Badge>}
        {client.kind === "chat" && <Badge>Built in</Badge>}
      </div>
      <div class="row">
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

import { Plus, Ticket } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Client, Grant } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { count, moment } from "../ui/format";
import { Problem } from "../ui/Notice";
import { Empty, Loaded, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { AddGrant } from "./AddGrant";
import { Conditions } from "./fields";

export function Grants({ clients }: { clients: Client[] }) {
  // A call spends a grant, and leaves a record. Nothing announces that one has run out of time.
  const grants = useQuery("grant.list", {}, "policy", "records");
  useEffect(() => {
    const timer = setInterval(grants.reload, 30_000);
    return () => clearInterval(timer);
  }, []);
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Grants"
      about="Confirmations given ahead. What a grant covers runs without asking."
      actions={
        <Button icon={Plus} disabled={clients.length === 0} onClick={() => setAdding(true)}>
          Add grant
        </Button>
      }
    >
      <Loaded query={grants}>
        {(list) =>
          list.length === 0 ? (
            <Empty
              title="No grants"
              about="Every action waits for you. Add one here, or with “Also allow…” when you confirm a call."
            />
          ) : (
            <ul class="card list" aria-label="Grants">
              {list.map((grant) => (
                <GrantItem key={grant.id} grant={grant} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {adding && <AddGrant clients={clients} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function GrantItem({ grant: { id, client, server, tools, constraints, expires, remaining } }: { grant: Grant }) {
  const action = useAction();
  const revoke = () => authorize("grant.revoke", { id });
  return (
    <li class="item">
      <span class="tile">
        <Ticket aria-hidden />
      </span>
      <div class="body">
        <p>
          <strong>{client}</strong> may use <Foreign text={tools.join(", ")} /> of <strong>{server}</strong>{" "}
          <Conditions constraints={constraints} />
        </p>
        <span class="muted small">
          Until {expires ? moment(expires) : "revoked"}
          {remaining ? ` · ${count(remaining, "call")} left` : ""}
        </span>
        <Problem message={action.error} />
      </div>
      <Button
        look="quiet"
        label={`Revoke the grant to ${client} on ${server}`}
        busy={action.busy}
        onClick={() => action.run(revoke)}
      >
        Revoke
      </Button>
    </li>
  );
}

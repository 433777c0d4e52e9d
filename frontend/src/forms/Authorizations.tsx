import { Plus, Ticket } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Authorization, FormOperation } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Foreign } from "../summary/Foreign";
import { Rows } from "../summary/Summary";
import { Button } from "../ui/Button";
import { moment } from "../ui/format";
import { Badge, Problem } from "../ui/Notice";
import { Empty, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { Authorize } from "./Authorize";

export function Authorizations({ list, operations }: { list: Authorization[]; operations: FormOperation[] }) {
  const clients = useQuery("client.list", {}, "policy").data ?? [];
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Headless authorizations"
      about="Forms that you fill in and confirm ahead. Each serves one request, with nobody there."
      actions={
        <Button icon={Plus} disabled={clients.length === 0} onClick={() => setAdding(true)}>
          Authorize a form
        </Button>
      }
    >
      {list.length === 0 ? (
        <Empty
          title="No authorizations"
          about={
            clients.length > 0 ? "A headless request fails until you authorize it." : "Add a client to authorize first."
          }
        />
      ) : (
        <ul class="card list" aria-label="Authorizations">
          {list.map((authorization) => (
            <AuthorizationItem key={authorization.id} {...authorization} />
          ))}
        </ul>
      )}
      {adding && <Authorize clients={clients} operations={operations} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function AuthorizationItem({ id, caller, operation, references, auto, expires, rows }: Authorization) {
  const action = useAction();
  const entries = Object.values(references);
  return (
    <li>
      <div class="item">
        <span class="tile">
          <Ticket aria-hidden />
        </span>
        <div class="body">
          <p>
            <strong>{caller}</strong> may have <Foreign text={operation} /> done once
          </p>
          <span class="muted small">
            Until {moment(expires)}
            {entries.length > 0 && ` · With ${entries.join(", ")} from the vault`}
          </span>
          <Problem message={action.error} />
        </div>
        {auto && <Badge>Also auto</Badge>}
        <Button
          look="quiet"
          label={`Revoke ${operation} for ${caller}`}
          busy={action.busy}
          onClick={() => action.run(() => authorize("form.revoke", { id }))}
        >
          Revoke
        </Button>
      </div>
      <details class="beneath more-fields">
        <summary>What will be done</summary>
        <Rows rows={rows} hostLabels />
      </details>
    </li>
  );
}

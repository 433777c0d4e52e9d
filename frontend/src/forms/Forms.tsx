import { ClipboardList, LayoutList, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/session";
import type { FormOperation, Profile } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { navigate } from "../shell/route";
import { RiskBadge } from "../summary/RiskBadge";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { Badge, Problem } from "../ui/Notice";
import { Loaded, Screen, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { Authorizations } from "./Authorizations";

export function Forms() {
  // A request that spends an authorization leaves a record.
  const policy = useQuery("form.policy", {}, "policy", "records");
  const installing = useAction();
  const install = (file: File) => installing.run(async () => authorize("form.install", { text: await file.text() }));
  return (
    <Screen
      title="Forms"
      about="What a client can ask you for. You type the values, and it never sees them."
      actions={
        <FileButton accept=".yaml,.yml,.json" busy={installing.busy} onFile={install}>
          Install from a file
        </FileButton>
      }
    >
      <Problem message={installing.error} />
      <Loaded query={policy}>
        {({ operations, profiles, installed_profiles, authorizations }) => (
          <>
            <ul class="card list" aria-label="Operations">
              {operations.map((operation) => (
                <OperationItem key={`${operation.name} ${operation.preflight}`} {...operation} />
              ))}
            </ul>
            <Authorizations list={authorizations} operations={operations} />
            <Section title="Profiles" about="Layouts that a request can name.">
              <ul class="card list" aria-label="Profiles">
                {profiles.map((profile) => (
                  <ProfileItem key={profile.name} {...profile} installed={installed_profiles.includes(profile.name)} />
                ))}
              </ul>
            </Section>
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function OperationItem({ name, preflight, title, risk, installed }: FormOperation) {
  const action = useAction();
  const start = () => call("form.start", { name, preflight }).then(({ id }) => navigate("confirmations", id));
  return (
    <li class="item">
      <span class="tile">
        <ClipboardList aria-hidden />
      </span>
      <div class="body">
        <strong>{title}</strong>
        <span class="muted small">
          {name} · {preflight}
        </span>
        <Problem message={action.error} />
      </div>
      <div class="row">
        {installed && <Uninstall name={name} />}
        <RiskBadge risk={risk} />
        <Button label={`Start: ${title}`} busy={action.busy} onClick={() => action.run(start)}>
          Start
        </Button>
      </div>
    </li>
  );
}

function ProfileItem({ name, sections, installed }: Profile & { installed: boolean }) {
  return (
    <li class="item">
      <span class="tile">
        <LayoutList aria-hidden />
      </span>
      <div class="body">
        <strong>{name}</strong>
        <span class="muted small">
          {sections.map(({ title, fields }) => `${title}: ${fields.join(", ")}`).join(" · ")}
        </span>
      </div>
      {installed ? <Uninstall name={name} /> : <Badge>Built in</Badge>}
    </li>
  );
}

function Uninstall({ name }: { name: string }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button look="quiet" icon={Trash2} label={`Uninstall ${name}`} onClick={() => setAsking(true)} />
      {asking && (
        <FormDialog
          title={`Uninstall ${name}?`}
          verb="Uninstall"
          danger
          onSubmit={() => authorize("form.uninstall", { name })}
          onClose={() => setAsking(false)}
        >
          <p>
            Every operation and profile that you installed under this name goes. What they stored stays in the vault.
          </p>
        </FormDialog>
      )}
    </>
  );
}

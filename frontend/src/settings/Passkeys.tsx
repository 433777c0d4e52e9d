import { Fingerprint, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Factors } from "../api/types";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { date } from "../ui/format";
import { Problem } from "../ui/Notice";
import { Empty, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";

export function Passkeys({ passkeys }: Pick<Factors, "passkeys">) {
  const [name, setName] = useState<string>();
  return (
    <Section
      title="Passkeys"
      about="The surest way to confirm, and the only one that strict tools accept."
      actions={
        <Button icon={Plus} onClick={() => setName("")}>
          Add passkey
        </Button>
      }
    >
      {passkeys.length === 0 ? (
        <Empty title="No passkeys" about="Add one with your fingerprint, your phone or a security key." />
      ) : (
        <ul class="card list" aria-label="Passkeys">
          {passkeys.map((passkey) => (
            <Passkey key={passkey.id} {...passkey} />
          ))}
        </ul>
      )}
      {name !== undefined && (
        <FormDialog
          title="Name the passkey"
          verb="Continue"
          onSubmit={() => authorize("passkey.add", { name: name.trim() })}
          onClose={() => setName(undefined)}
        >
          <Field
            label="Name"
            hint="To tell it from your others."
            placeholder="Laptop"
            focus
            value={name}
            onInput={setName}
          />
        </FormDialog>
      )}
    </Section>
  );
}

function Passkey({ id, name, created }: Factors["passkeys"][number]) {
  const action = useAction();
  return (
    <li class="item">
      <span class="tile">
        <Fingerprint aria-hidden />
      </span>
      <div class="body">
        <strong>{name}</strong>
        <span class="muted small">Added {date(created)}</span>
        <Problem message={action.error} />
      </div>
      <Button
        look="quiet"
        icon={Trash2}
        label={`Remove ${name}`}
        busy={action.busy}
        onClick={() => action.run(() => authorize("passkey.remove", { id }))}
      />
    </li>
  );
}

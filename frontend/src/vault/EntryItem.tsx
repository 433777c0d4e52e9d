import { Eye, KeyRound, Pencil, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Entry } from "../api/types";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { date } from "../ui/format";
import { Badge, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { EditEntry, Revealed } from "./EntryDialogs";

export function EntryItem({ entry }: { entry: Entry }) {
  const { name } = entry;
  const [value, setValue] = useState<string>();
  const [editing, setEditing] = useState(false);
  const reveal = useAction();
  const trash = useAction();
  return (
    <Item entry={entry} error={reveal.error ?? trash.error}>
      <Button
        look="quiet"
        icon={Eye}
        label={`Reveal ${name}`}
        busy={reveal.busy}
        onClick={() => reveal.run(() => authorize("entry.reveal", { name }).then(setValue))}
      />
      <Button look="quiet" icon={Pencil} label={`Edit ${name}`} onClick={() => setEditing(true)} />
      <Button
        look="quiet"
        icon={Trash2}
        label={`Move ${name} to the trash`}
        busy={trash.busy}
        onClick={() => trash.run(() => authorize("entry.delete", { name }))}
      />
      {value !== undefined && <Revealed name={name} value={value} onClose={() => setValue(undefined)} />}
      {editing && <EditEntry entry={entry} onClose={() => setEditing(false)} />}
    </Item>
  );
}

export function TrashedItem({ entry }: { entry: Entry }) {
  const { name } = entry;
  const [purging, setPurging] = useState(false);
  const restore = useAction();
  return (
    <Item entry={entry} error={restore.error}>
      <Button
        look="quiet"
        label={`Restore ${name}`}
        busy={restore.busy}
        onClick={() => restore.run(() => authorize("entry.restore", { name }))}
      >
        Restore
      </Button>
      <Button look="quiet" label={`Purge ${name}`} onClick={() => setPurging(true)}>
        Purge
      </Button>
      {purging && (
        <FormDialog
          title={`Purge ${name}?`}
          verb="Purge entry"
          danger
          onSubmit={() => authorize("entry.purge", { name })}
          onClose={() => setPurging(false)}
        >
          <p>Its value is gone for good.</p>
        </FormDialog>
      )}
    </Item>
  );
}

function Item({ entry, error, children }: { entry: Entry; error?: string; children: ComponentChildren }) {
  return (
    <li class="item">
      <span class="tile">
        <KeyRound aria-hidden />
      </span>
      <div class="body">
        <span class="row">
          <strong>{entry.name}</strong>
          {entry.exempt && <Badge tone="warn">Not redacted</Badge>}
        </span>
        <span class="muted small">
          {entry.servers.length > 0 ? `Given to ${entry.servers.join(", ")}` : "Given to no server"} · Updated{" "}
          {date(entry.updated)}
        </span>
        <Problem message={error} />
      </div>
      <div class="row">{children}</div>
    </li>
  );
}

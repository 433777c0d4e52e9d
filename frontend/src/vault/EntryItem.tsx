import { ChevronDown, ChevronUp, KeyRound, Pencil, Timer, Trash2, UserRound } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Entry } from "../api/types";
import { authorize } from "../factor/authorize";
import { spellOut } from "../summary/text";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { date, moment } from "../ui/format";
import { Badge, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { Code } from "./Code";
import { EntryDetails } from "./EntryDetails";
import { EntryForm } from "./EntryForm";
import { plainValues, reference } from "./entries";
import { Reveal } from "./Reveal";

export function EntryItem({ entry }: { entry: Entry }) {
  const { name, fields } = entry;
  const [open, setOpen] = useState(false);
  const [editing, setEditing] = useState(false);
  const action = useAction();
  const seed = fields.find(({ kind }) => kind === "totp");
  const secret = fields.find(({ kind }) => kind === "secret");
  return (
    <Item entry={entry} error={action.error} beneath={open && <EntryDetails entry={entry} action={action} />}>
      {!open && seed && <Code entry={name} field={seed.name} action={action} />}
      {!open && secret && <Reveal name={reference(entry, secret)} action={action} />}
      <Button look="quiet" icon={Pencil} label={`Edit ${name}`} onClick={() => setEditing(true)} />
      <Button
        look="quiet"
        icon={Trash2}
        label={`Move ${name} to the trash`}
        onClick={() => action.run(() => authorize("entry.delete", { name }))}
      />
      <Button
        look="quiet"
        icon={open ? ChevronUp : ChevronDown}
        label={`${open ? "Hide" : "Show"} details of ${name}`}
        onClick={() => setOpen(!open)}
      />
      {editing && <EntryForm entry={entry} onClose={() => setEditing(false)} />}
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
          <p>Its values are gone for good.</p>
        </FormDialog>
      )}
    </Item>
  );
}

interface ItemProps {
  entry: Entry;
  error?: string;
  beneath?: ComponentChildren;
  children: ComponentChildren;
}

function Item({ entry, error, beneath, children }: ItemProps) {
  const { fields, holders, uses } = entry;
  const Icon = fields.length > 1 ? UserRound : fields[0]?.kind === "totp" ? Timer : KeyRound;
  const facts = [
    plainValues(entry)[0],
    holders.length > 0 && `Given to ${holders.join(", ")}`,
    uses[0] ? `Last used ${moment(uses[0].time)}` : `Updated ${date(entry.updated)}`,
  ];
  return (
    <li>
      <div class="item entry">
        <span class="tile">
          <Icon aria-hidden />
        </span>
        <div class="body">
          <span class="row">
            <strong>{entry.name}</strong>
            {entry.exempt && <Badge tone="warn">Not redacted</Badge>}
          </span>
          <span class="muted small entry-facts">{spellOut(facts.filter(Boolean).join(" · "))}</span>
          <Problem message={error} />
        </div>
        <div class="row">{children}</div>
      </div>
      {beneath}
    </li>
  );
}

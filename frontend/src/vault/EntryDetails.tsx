import type { Entry } from "../api/types";
import { Foreign } from "../summary/Foreign";
import { CopyButton } from "../ui/Button";
import { moment } from "../ui/format";
import type { Action } from "../ui/useAction";
import { Code } from "./Code";
import { reference } from "./entries";
import { Reveal } from "./Reveal";

/** An entry's fields, and who uses it. */
export function EntryDetails({ entry, action }: { entry: Entry; action: Action }) {
  return (
    <div class="beneath">
      <dl class="entry-details">
        {entry.fields.map((field) => (
          <div key={field.name}>
            <dt>{field.name}</dt>
            <dd>
              {field.kind === "plain" && <Foreign text={field.value ?? ""} />}
              {field.kind === "secret" && <span class="muted">••••••••••••</span>}
              {field.kind === "totp" && <Code entry={entry.name} field={field.name} action={action} />}
            </dd>
            <dd class="row">
              {field.kind === "plain" ? (
                <CopyButton quiet text={field.value ?? ""} label={`Copy ${reference(entry, field)}`} />
              ) : (
                <Reveal name={reference(entry, field)} action={action} seed={field.kind === "totp"} />
              )}
            </dd>
          </div>
        ))}
      </dl>
      <ul class="entry-uses muted small">
        <li>Updated {moment(entry.updated)}</li>
        {entry.uses.map(({ user, time }) => (
          <li key={user}>
            Last used by {user}, {moment(time)}
          </li>
        ))}
      </ul>
    </div>
  );
}

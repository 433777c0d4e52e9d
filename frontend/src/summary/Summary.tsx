import type { Summary as Content, Row } from "../api/types";
import { count, sentence } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Foreign, ForeignBlock } from "./Foreign";

/** What the owner is asked to confirm, the same in the window and on the passkey page. The caller draws the title. */
export function Summary({ summary }: { summary: Content }) {
  const { caller, tool, server, prompt, rows, extras, notes } = summary;
  const parties = Object.entries({ Caller: caller, Tool: tool, Server: server }).filter(([, name]) => name);
  return (
    <div class="summary stack">
      {parties.length > 0 && (
        <dl class="parties">
          {parties.map(([role, name = ""]) => (
            <div key={role}>
              <dt class="caption">{role}</dt>
              <dd>
                <Foreign text={name} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {notes?.map((note) => (
        <Notice key={note} tone="warn">
          {sentence(note)}
        </Notice>
      ))}
      {prompt && (
        <div class="quote">
          <p class="caption">The server says</p>
          <ForeignBlock text={prompt} label="What the server says" />
        </div>
      )}
      {rows.length > 0 && <Rows caption={tool && `With ${count(rows.length, "value")}`} rows={rows} />}
      {rows.length === 0 && caller && <p class="muted">This call has no arguments.</p>}
      {extras && extras.length > 0 && <Rows caption="Also sent to the server" rows={extras} />}
    </div>
  );
}

export function Rows({ caption, rows }: { caption?: string; rows: Row[] }) {
  return (
    <div>
      {caption && <p class="caption">{caption}</p>}
      <dl class="rows">
        {rows.map((row, i) => (
          <div key={i}>
            <dt>
              <Foreign text={row.label} />
            </dt>
            <dd>
              <ForeignBlock text={row.value} label={row.label} literal={row.literal} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

import type { ComponentChildren } from "preact";
import type { Summary as Content, Row } from "../api/types";
import { useT } from "../language/translate";
import { sentence } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Foreign, ForeignBlock } from "./Foreign";
import { RiskBadge } from "./RiskBadge";

/**
 * What the owner is asked to confirm, the same in the window and on the passkey page.
 * Its user draws the title, and may put `children` before the rows.
 */
export function Summary({ summary, children }: { summary: Content; children?: ComponentChildren }) {
  const t = useT();
  const { caller, tool, server, prompt, rows, extras, notes, form, risk } = summary;
  const parties = [
    [t("Caller"), caller],
    [form ? t("Operation") : t("Tool"), tool],
    [t("Server"), server],
  ].filter(([, name]) => name);
  const says = form ? t("The caller says") : t("The server says");
  const values = rows.length === 1 ? t("With 1 value") : t("With {count} values", { count: rows.length });
  return (
    <div class="summary stack">
      {parties.length > 0 && (
        <div class="row apart">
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
          {risk && <RiskBadge risk={risk} />}
        </div>
      )}
      {notes?.map((note) => (
        <Notice key={note} tone="warn">
          {sentence(t.host(note))}
        </Notice>
      ))}
      {prompt && (
        <div class="quote">
          <p class="caption">{says}</p>
          <ForeignBlock text={prompt} label={says} />
        </div>
      )}
      {children}
      {rows.length > 0 && <Rows caption={tool && !form ? values : undefined} rows={rows} hostLabels={form} />}
      {rows.length === 0 && caller && !form && <p class="muted">{t("This call has no arguments.")}</p>}
      {extras && extras.length > 0 && <Rows caption={t("Also sent to the server")} rows={extras} />}
    </div>
  );
}

/** Unless `hostLabels` says otherwise, the labels are a caller's, and are never translated. */
export function Rows({ caption, rows, hostLabels }: { caption?: string; rows: Row[]; hostLabels?: boolean }) {
  const t = useT();
  return (
    <div>
      {caption && <p class="caption">{caption}</p>}
      <dl class="rows">
        {rows.map(({ label, value, literal }, i) => (
          <div key={i}>
            <dt>{hostLabels ? t.host(label) : <Foreign text={label} />}</dt>
            <dd>
              <ForeignBlock text={value} label={hostLabels ? t.host(label) : label} literal={literal} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

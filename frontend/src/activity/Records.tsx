import { useState } from "preact/hooks";
import type { AuditRecord } from "../api/types";
import { useQuery } from "../api/useQuery";
import { factorNames } from "../factor/FactorForm";
import { href } from "../shell/route";
import { Foreign, ForeignBlock } from "../summary/Foreign";
import { Rows } from "../summary/Summary";
import { Dialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { duration, moment } from "../ui/format";
import { Badge } from "../ui/Notice";
import { Loaded } from "../ui/Screen";
import { outcomes } from "./outcomes";

const confirmedBy = {
  ...factorNames,
  "passkey+totp": "Passkey and code",
  "pin+totp": "PIN and code",
  "passphrase+totp": "Passphrase and code",
  grant: "Grant",
  session: "A click",
  authorization: "Authorization",
};

export function Records({ records }: { records: AuditRecord[] }) {
  const [shown, setShown] = useState<number>();
  return (
    <>
      <table class="card table records" aria-label="Records">
        <thead>
          <tr>
            <th>What</th>
            <th>Server</th>
            <th>Caller</th>
            <th>Outcome</th>
            <th class="last">Time</th>
          </tr>
        </thead>
        <tbody>
          {records.map((record) => (
            <tr key={record.seq}>
              <td class="lead">
                <button type="button" onClick={() => setShown(record.seq)}>
                  <Subject record={record} />
                </button>
              </td>
              <td class="muted">{record.server}</td>
              <td class="muted">{callerOf(record)}</td>
              <td class="unbroken">
                <OutcomeBadge record={record} />{" "}
                {record.factor && <span class="muted small">{confirmedBy[record.factor]}</span>}
              </td>
              <td class="last muted small">
                <time dateTime={record.time}>{moment(record.time)}</time>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {shown !== undefined && <Detail seq={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}

function Subject({ record: { tool, outcome, code } }: { record: AuditRecord }) {
  if (tool) return outcome === "changed" ? tool : <Foreign text={tool} />;
  if (outcome === "damaged") return "An altered record";
  if (code === "X_LOCKED") return "A call while locked";
  return code === "NOT_FOUND" ? "An unknown tool" : "A request";
}

function callerOf({ caller, outcome, code }: AuditRecord): string {
  if (caller) return caller === "wicket" ? "Wicket itself" : caller;
  // A locked host cannot check a token.
  return code === "X_LOCKED" || outcome === "damaged" ? "Not identified" : "Unknown token";
}

function OutcomeBadge({ record }: { record: AuditRecord }) {
  const { label, tone } = outcomes[record.outcome];
  return <Badge tone={tone}>{record.count > 1 ? `${label} ×${record.count.toLocaleString("en")}` : label}</Badge>;
}

function Detail({ seq, onClose }: { seq: number; onClose: () => void }) {
  const query = useQuery("record.show", { seq }, "records");
  return (
    <Dialog title={`Record ${seq}`} wide onClose={onClose}>
      <Loaded query={query}>
        {(record) => (
          <>
            {record.view && (
              <p>
                <a class="button primary" href={href("activity", String(seq))}>
                  Open its view
                </a>
              </p>
            )}
            <Facts
              facts={{
                Outcome: (
                  <>
                    <OutcomeBadge record={record} /> {outcomes[record.outcome].meaning}
                  </>
                ),
                Code: record.code && <code>{record.code}</code>,
                What: <Subject record={record} />,
                Server: record.server,
                Caller: callerOf(record),
                "Confirmed with": record.factor && confirmedBy[record.factor],
                Time: moment(record.time),
                Took: record.micros > 0 && duration(record.micros),
                Profile: { webui: "WebUI", agent: "Agent", "": "" }[record.profile],
              }}
            />
            {record.dropped && <p class="muted">Its details were dropped, as the retention that you set asks.</p>}
            {record.detail && <ForeignBlock text={record.detail} label="Detail" />}
            {record.rows.length > 0 && <Rows caption="Values" rows={record.rows} />}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

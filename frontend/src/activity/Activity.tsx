import { Activity as ActivityIcon, CircleCheck, Download, Flag, ShieldCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/session";
import type { Verified } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Notice, Problem } from "../ui/Notice";
import { Empty, Loaded, Screen } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { Chart } from "./Chart";
import { Checkpoint } from "./Checkpoint";
import { Export } from "./Export";
import { type Filter, Filters } from "./Filters";
import { spanOf, useMinute } from "./period";
import { Records } from "./Records";

const step = 100;
const most = 1000;

export function Activity() {
  const [filter, setFilter] = useState<Filter>({});
  // The whole span is loaded again on each change, since an action's outcome comes after its record.
  const [span, setSpan] = useState<{ limit: number; before?: number }>({ limit: step });
  const { since, until, bars } = spanOf(filter, useMinute());
  const selection = {
    caller: filter.caller,
    server: filter.server,
    tool: filter.tool,
    outcome: filter.outcome,
    since,
    until,
  };
  const records = useQuery("record.list", { ...selection, ...span }, "records");
  const [verified, setVerified] = useState<Verified>();
  const [dialog, setDialog] = useState<"export" | "checkpoint">();
  const verification = useAction();
  const list = records.data ?? [];
  const damaged = list.filter(({ outcome }) => outcome === "damaged").length;
  const filtered = Object.values(selection).some(Boolean);

  async function verify(checkpoint?: string) {
    setVerified(undefined);
    setVerified(await call("record.verify", { checkpoint }));
  }

  function more() {
    setSpan(span.limit < most ? { ...span, limit: span.limit + step } : { limit: step, before: list.at(-1)?.seq });
  }

  return (
    <Screen
      title="Activity"
      about="Every call and change, in a tamper-evident log."
      actions={
        <>
          <Button icon={Download} onClick={() => setDialog("export")}>
            Export
          </Button>
          <Button icon={Flag} onClick={() => setDialog("checkpoint")}>
            Checkpoint
          </Button>
          <Button icon={ShieldCheck} busy={verification.busy} onClick={() => verification.run(() => verify())}>
            Verify the log
          </Button>
        </>
      }
    >
      <div class="live" role="status">
        {verified !== undefined && (
          <Notice tone="good" icon={CircleCheck}>
            The log is intact: {count(verified.records, "record")} checked.
            {verified.checkpoint && ` It goes on from the checkpoint at record ${verified.checkpoint}.`}
          </Notice>
        )}
      </div>
      {damaged > 0 && (
        <div role="alert">
          <Notice tone="bad">
            <strong>The log has been altered.</strong> {count(damaged, "record here was", "records here were")} changed
            outside Wicket. Verify the log to find the first.
          </Notice>
        </div>
      )}
      <Problem message={verification.error} />
      <div class="section">
        <Filters
          filter={filter}
          records={list}
          onChange={(next) => {
            setFilter(next);
            setSpan({ limit: step });
          }}
        />
        <Chart filter={selection} bars={bars} />
        <Loaded query={records}>
          {() =>
            list.length > 0 ? (
              <Records records={list} />
            ) : filtered || span.before ? (
              <Empty title="No record matches" about="Widen the filters to see more." />
            ) : (
              <Empty
                icon={ActivityIcon}
                title="Nothing has happened yet"
                about="Connect a client, and its calls appear here as they happen."
              />
            )
          }
        </Loaded>
        <div class="row">
          {(list.length === span.limit || (records.loading && list.length > 0)) && (
            <Button busy={records.loading} onClick={more}>
              {span.limit < most ? "Load more" : "Show older records"}
            </Button>
          )}
          {span.before !== undefined && <Button onClick={() => setSpan({ limit: step })}>Back to the newest</Button>}
        </div>
      </div>
      {dialog === "export" && <Export filter={selection} filtered={filtered} onClose={() => setDialog(undefined)} />}
      {dialog === "checkpoint" && (
        <Checkpoint
          onVerify={(checkpoint) => verification.run(() => verify(checkpoint))}
          onClose={() => setDialog(undefined)}
        />
      )}
    </Screen>
  );
}

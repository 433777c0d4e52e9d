import { CircleCheck, Radio } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { AuditRecord } from "../api/types";
import { useQuery } from "../api/useQuery";
import { href } from "../shell/route";
import { Foreign } from "../summary/Foreign";
import { moment } from "../ui/format";
import { Problem, Progress } from "../ui/Notice";
import { Empty } from "../ui/Screen";

/** Waits for a client's call among the records that follow the one numbered `after`. */
export function FirstCall({ app, after }: { app: string; after: number }) {
  const records = useQuery("record.list", { limit: 100 }, "records");
  const clients = useQuery("client.list", {}, "policy");
  const callers = clients.data?.filter(({ kind }) => !kind).map(({ name }) => name) ?? [];
  const first = useRef<AuditRecord | undefined>(undefined);
  first.current ??= records.data?.findLast(
    ({ seq, caller, tool, outcome }) => seq > after && tool && outcome !== "changed" && callers.includes(caller),
  );
  const call = first.current;

  return (
    <>
      <div role="status">
        {call ? (
          <Empty
            icon={CircleCheck}
            title="The first call has come through"
            about={
              <>
                {call.caller} called <Foreign text={call.tool} /> of {call.server} at {moment(call.time)}. Activity has
                its outcome, and will have every call from now on.
              </>
            }
          />
        ) : (
          <Empty
            icon={Radio}
            title={`Restart ${app}, and ask for something that needs a tool`}
            about="A read runs at once. An action waits for you in Confirmations."
          />
        )}
      </div>
      <Problem message={records.error ?? clients.error} />
      <footer class="bar row">
        {!call && <Progress>Waiting for the first call</Progress>}
        <span class="spacer" />
        <a class={call ? "button primary" : "button plain"} href={href(call ? "activity" : "servers")}>
          {call ? "See it in Activity" : "Try it later"}
        </a>
      </footer>
    </>
  );
}

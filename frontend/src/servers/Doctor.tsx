import { CircleCheck } from "lucide-preact";
import type { Finding } from "../api/types";
import { useQuery } from "../api/useQuery";
import { href } from "../shell/route";
import { spellOut } from "../summary/text";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Badge, Notice, Problem, Progress, Sentence } from "../ui/Notice";
import { Failure } from "./Failure";

export function Doctor({ onClose }: { onClose: () => void }) {
  const { data, error, loading, reload } = useQuery("doctor", {});
  return (
    <Dialog title="Check everything" wide onClose={onClose}>
      {loading ? <Progress>Checking Wicket and starting each server. It can take a minute.</Progress> : null}
      <Problem message={error} />
      {data && !loading && <Findings findings={data} />}
      <footer class="row end">
        <Button busy={loading} onClick={reload}>
          Check again
        </Button>
      </footer>
    </Dialog>
  );
}

function Findings({ findings }: { findings: Finding[] }) {
  const faults = findings.filter(({ ok }) => !ok);
  return (
    <>
      <div role="status">
        {faults.length > 0 ? (
          <Notice tone="warn">{count(faults.length, "thing needs", "things need")} your attention.</Notice>
        ) : (
          <Notice tone="good" icon={CircleCheck}>
            Everything is in order.
          </Notice>
        )}
      </div>
      <ul class="card list" aria-label="Findings">
        {[...faults, ...findings.filter(({ ok }) => ok)].map(({ subject, ok, message, next }, i) => (
          <li key={i} class="item">
            <div class="body">
              <Subject subject={subject} />
              {ok ? (
                <p class="muted lines">
                  <Sentence text={message} />
                </p>
              ) : (
                <Failure error={message} />
              )}
              {next && (
                <p class="muted lines">
                  <Sentence text={next} />
                </p>
              )}
            </div>
            <Badge tone={ok ? "good" : "bad"}>{ok ? "OK" : "Problem"}</Badge>
          </li>
        ))}
      </ul>
    </>
  );
}

function Subject({ subject }: Pick<Finding, "subject">) {
  const server = /^server (.+)$/.exec(subject)?.[1];
  if (!server) return <strong>{subject.charAt(0).toUpperCase() + subject.slice(1)}</strong>;
  return (
    <strong>
      Server <a href={href("servers", server)}>{spellOut(server)}</a>
    </strong>
  );
}

import { ArrowRight, ShieldCheck } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Confirmation } from "../api/types";
import type { Query } from "../api/useQuery";
import { callsDueBy } from "../entrance/arrival";
import { href } from "../shell/route";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Notice";
import { Empty, Loaded, Screen } from "../ui/Screen";
import { Card } from "./Card";
import { Countdown } from "./Countdown";

export function Confirmations({ query }: { query: Query<Confirmation[]> }) {
  return (
    <Screen title="Confirmations" about="A held call runs only after you confirm it.">
      <Loaded query={query}>{(list) => <Desk list={list} />}</Loaded>
    </Screen>
  );
}

function firstOpen(list: Confirmation[]): Confirmation | undefined {
  return list.find(({ state }) => state === "open");
}

/** One confirmation to read, and the queue. Only the owner changes which one is being read. */
function Desk({ list }: { list: Confirmation[] }) {
  // The confirmation being read, as it last stood, and whether the owner came for it or picked it.
  // One that turns up by itself never takes the keyboard.
  const first = firstOpen(list) ?? list[0];
  const [reading, setReading] = useState(first && { last: first, wanted: true });
  const live = list.find(({ id }) => id === reading?.last.id);
  const current = live ?? reading?.last;

  function pick(last?: Confirmation) {
    setReading(last && { last, wanted: true });
    document.querySelector("main")?.scrollTo(0, 0);
  }

  useLayoutEffect(() => {
    if (!reading && first) setReading({ last: first, wanted: Date.now() < callsDueBy.peek() });
    else if (reading && live && live !== reading.last) setReading({ ...reading, last: live });
  }, [reading, first, live]);

  // Once the owner turns to another window, an ended confirmation need not stand in the way of the next.
  const finished = Boolean(current) && list.length === 0;
  useEffect(() => {
    if (!finished) return;
    const clear = () => setReading(undefined);
    addEventListener("blur", clear);
    return () => removeEventListener("blur", clear);
  }, [finished]);

  if (!current) {
    return (
      <Empty
        icon={ShieldCheck}
        title="Nothing is waiting for you"
        about="When a client asks for something with a side effect, it is held here until you answer."
        actions={<a href={href("activity")}>See what has happened</a>}
      />
    );
  }

  const next = firstOpen(list.filter(({ id }) => id !== current.id));
  return (
    <div class="desk">
      <Card key={current.id} confirmation={current} ended={!live} focus={reading?.wanted ?? false}>
        {next ? (
          <Button icon={ArrowRight} onClick={() => pick(next)}>
            Show the next one
          </Button>
        ) : (
          !live && <Button onClick={() => pick()}>Done</Button>
        )}
      </Card>
      <section class="queue" aria-label="Queue">
        <h2 class="caption">Queue</h2>
        {list.length === 0 && <p class="muted small">Nothing else is waiting.</p>}
        <ul>
          {list.map((item) => (
            <li key={item.id}>
              <button type="button" aria-current={item.id === current.id} onClick={() => pick(item)}>
                <strong>
                  <Foreign text={item.tool} />
                </strong>
                <span class="muted small">
                  {item.caller} on {item.server}
                </span>
                <span class="muted small">
                  {item.state === "approved" ? <Badge tone="good">Approved</Badge> : <Countdown until={item.expires} />}
                </span>
              </button>
            </li>
          ))}
        </ul>
      </section>
    </div>
  );
}

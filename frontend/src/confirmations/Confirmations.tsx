import { ArrowRight, ClipboardList, ShieldCheck } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Query } from "../api/useQuery";
import { callsDueBy } from "../entrance/arrival";
import { FormCard } from "../forms/FormCard";
import { ownersLanguage } from "../language/language";
import { Spoken, translator, useT } from "../language/translate";
import { href, toTop } from "../shell/route";
import { Button } from "../ui/Button";
import { Empty, Loaded, Screen } from "../ui/Screen";
import { Card } from "./Card";
import { Queue } from "./Queue";
import { isForm, needsAnswer, type Waiting } from "./waiting";

/** `started` is the id of a form that the owner has just started. */
export function Confirmations({ query, started }: { query: Query<Waiting[]>; started?: string }) {
  const t = translator(ownersLanguage());
  return (
    <Spoken.Provider value={t.language}>
      <Screen title={t("Confirmations")} about={t("A held call or a form goes ahead only after you confirm it.")}>
        <Loaded query={query}>{(list) => <Desk list={list} started={started} />}</Loaded>
      </Screen>
    </Spoken.Provider>
  );
}

/** One confirmation to read, and the queue. Only the owner changes which one is being read. */
function Desk({ list, started }: { list: Waiting[]; started?: string }) {
  const t = useT();
  // A form that is meant for the terminal, or for nowhere, waits until the owner opens it.
  const due = list.filter((item) => !isForm(item) || item.front === "form");
  const first = due.find(needsAnswer) ?? due[0];
  // The confirmation being read, as it last stood, and whether the owner came for it or picked it.
  // One that turns up by itself never takes the keyboard.
  const [reading, setReading] = useState(first && { last: first, wanted: true });
  const live = list.find(({ id }) => id === reading?.last.id);
  const current = live ?? reading?.last;

  function pick(last?: Waiting) {
    setReading(last && { last, wanted: true });
    toTop();
  }

  useLayoutEffect(() => {
    if (!reading && first) setReading({ last: first, wanted: Date.now() < callsDueBy.peek() });
    else if (reading && live && live !== reading.last) setReading({ ...reading, last: live });
  }, [reading, first, live]);

  const own = list.find(({ id }) => id === started);
  useLayoutEffect(() => own && pick(own), [own?.id]);

  // Once the owner turns to another window, an ended confirmation need not stand in the way of the next.
  const finished = Boolean(current) && list.length === 0;
  useEffect(() => {
    if (!finished) return;
    const clear = () => setReading(undefined);
    addEventListener("blur", clear);
    return () => removeEventListener("blur", clear);
  }, [finished]);

  if (!current && list.length === 0) {
    return (
      <Empty
        icon={ShieldCheck}
        title={t("Nothing is waiting for you")}
        about={t("When a client asks for something with a side effect, it is held here until you answer.")}
        actions={<a href={href("activity")}>{t("See what has happened")}</a>}
      />
    );
  }

  const next = list.find((item) => item.id !== current?.id && needsAnswer(item));
  const onward = <Onward next={next} ended={!live} onPick={pick} />;
  const standing = { ended: !live, focus: reading?.wanted ?? false };
  return (
    <div class="desk">
      {!current ? (
        <Empty
          icon={ClipboardList}
          title={t("A form is waiting")}
          about={t("It does not open by itself here. Pick it in the queue when you are ready.")}
        />
      ) : isForm(current) ? (
        <FormCard key={current.id} form={current} {...standing}>
          {onward}
        </FormCard>
      ) : (
        <Card key={current.id} confirmation={current} {...standing}>
          {onward}
        </Card>
      )}
      <Queue list={list} current={current?.id} onPick={pick} />
    </div>
  );
}

function Onward({ next, ended, onPick }: { next?: Waiting; ended: boolean; onPick: (item?: Waiting) => void }) {
  const t = useT();
  if (!next) return ended && <Button onClick={() => onPick()}>{t("Done")}</Button>;
  return (
    <Button icon={ArrowRight} onClick={() => onPick(next)}>
      {t("Show the next one")}
    </Button>
  );
}

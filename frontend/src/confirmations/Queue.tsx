import { useT } from "../language/translate";
import { Foreign } from "../summary/Foreign";
import { Badge } from "../ui/Notice";
import { Countdown } from "./Countdown";
import { isForm, needsAnswer, type Waiting } from "./waiting";

interface Props {
  list: Waiting[];
  /** The id of the one being read. */
  current?: string;
  onPick: (item: Waiting) => void;
}

export function Queue({ list, current, onPick }: Props) {
  const t = useT();
  return (
    <section class="queue" aria-label={t("Queue")}>
      <h2 class="caption">{t("Queue")}</h2>
      {list.length === 0 && <p class="muted small">{t("Nothing else is waiting.")}</p>}
      <ul>
        {list.map((item) => (
          <li key={item.id}>
            <button type="button" aria-current={item.id === current} onClick={() => onPick(item)}>
              <strong>{isForm(item) ? t.host(item.title) : <Foreign text={item.tool} />}</strong>
              <span class="muted small">
                {isForm(item) ? t("Form from {caller}", item) : t("{caller} on {server}", item)}
              </span>
              <span class="muted small">
                {needsAnswer(item) ? <Countdown until={item.expires} /> : <Badge tone="good">{t("Approved")}</Badge>}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

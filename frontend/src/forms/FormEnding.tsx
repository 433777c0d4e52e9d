import { Ban, CircleCheck, Clock, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { OpenForm } from "../api/types";
import { useQuery } from "../api/useQuery";
import { useT } from "../language/translate";
import { ForeignBlock } from "../summary/Foreign";
import { Summary } from "../summary/Summary";
import { Notice } from "../ui/Notice";
import { heading } from "./heading";

const endings = {
  accepted: { tone: "good", icon: CircleCheck, title: "Accepted.", text: "It was done. The caller saw no value." },
  declined: { tone: "neutral", icon: Ban, title: "Declined.", text: "Nothing was done." },
  cancelled: { tone: "neutral", icon: Ban, title: "Cancelled.", text: "Nothing was done." },
  expired: { tone: "neutral", icon: Clock, title: "Expired.", text: "Its time ran out, and nothing was done." },
  failed: { tone: "bad", icon: TriangleAlert, title: "Failed.", text: "Activity shows what became of it." },
  // The host keeps only the latest endings.
  forgotten: { tone: "neutral", icon: Info, title: "Ended.", text: "Activity shows what became of it." },
} as const;

interface Props {
  form: OpenForm;
  /** Why the owner's last step here failed. */
  detail?: string;
  /** The owner took a step here. */
  answered: boolean;
  children: ComponentChildren;
}

/** How a form that is no longer listed ended, here or elsewhere. */
export function FormEnding({ form, detail, answered, children }: Props) {
  const t = useT();
  const query = useQuery("form.ended", {});
  const ref = useRef<HTMLDivElement>(null);
  // The control that had the keyboard is gone. The outcome takes it, where a second Enter does nothing.
  useEffect(() => {
    if (answered && document.activeElement === document.body) ref.current?.focus({ preventScroll: true });
  }, []);
  const status = query.data?.find(({ id }) => id === form.id)?.status ?? "forgotten";
  const { tone, icon, title, text } = endings[status];
  return (
    <>
      <Summary summary={heading(form)} />
      <footer class="stack tight">
        <div ref={ref} class="live" role="status" tabIndex={-1}>
          {!query.loading && (
            <Notice tone={tone} icon={icon}>
              <strong>{t(title)}</strong> {t(text)}
              {status === "failed" && detail && <ForeignBlock text={detail} label={t("Detail")} />}
            </Notice>
          )}
        </div>
        <div class="row">{children}</div>
      </footer>
    </>
  );
}

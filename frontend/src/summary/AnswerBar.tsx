import { ArrowDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useT } from "../language/translate";

/** The overlap, in pixels, that is put down to rounding. */
const slack = 4;

/** The controls under a summary. They stay in view, and say so when they cover some of it. */
export function AnswerBar({ children }: { children: ComponentChildren }) {
  const t = useT();
  const ref = useRef<HTMLElement>(null);
  const [covering, setCovering] = useState(false);

  useEffect(() => {
    const bar = ref.current;
    const summary = bar?.previousElementSibling;
    if (!bar || !summary) return;
    const check = () =>
      setCovering(
        (summary.lastElementChild ?? summary).getBoundingClientRect().bottom > bar.getBoundingClientRect().top + slack,
      );
    const observer = new ResizeObserver(check);
    for (const element of [bar, summary]) observer.observe(element);
    addEventListener("scroll", check, true);
    addEventListener("resize", check);
    return () => {
      observer.disconnect();
      removeEventListener("scroll", check, true);
      removeEventListener("resize", check);
    };
  }, []);

  return (
    <footer ref={ref} class="stack tight">
      {covering && (
        <span class="more badge warn">
          <ArrowDown aria-hidden />
          {t("There is more below")}
        </span>
      )}
      {children}
    </footer>
  );
}

import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** How near the end, in pixels, counts as being there. */
const near = 32;

/** Keeps the end of a scroller's one child in view as it grows, until the owner scrolls up. */
export function useFollow() {
  const scroller = useRef<HTMLElement>(null);
  const following = useRef(true);
  const top = useRef(0);
  const [away, setAway] = useState(false);

  function update(grown: boolean) {
    const box = scroller.current;
    if (!box) return;
    const gap = () => box.scrollHeight - box.scrollTop - box.clientHeight;
    // Content that shrinks moves the scroller up too, but leaves it at the end.
    if (gap() <= 1 || (box.scrollTop > top.current && gap() < near)) following.current = true;
    else if (box.scrollTop < top.current) following.current = false;
    if (grown && following.current) box.scrollTop = box.scrollHeight;
    top.current = box.scrollTop;
    setAway(!following.current && gap() >= near);
  }

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return;
    const observer = new ResizeObserver(() => update(true));
    for (const element of [box, box.firstElementChild]) observer.observe(element);
    box.addEventListener("scroll", () => update(false));
    // What the owner unfolds must stay under the pointer.
    box.addEventListener("click", ({ target }) => {
      if ((target as Element).closest(".call > button")) following.current = false;
    });
    return () => observer.disconnect();
  }, []);

  function toEnd() {
    following.current = true;
    top.current = 0;
    update(true);
  }

  return { scroller, away, toEnd };
}

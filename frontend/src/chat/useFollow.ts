import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** How near the end, in pixels, counts as being there. */
const near = 32;

/**
 * Keeps the end of a scroller's first child in view as it grows, until the owner scrolls up.
 *
 * Nothing else may move the scroller up between two updates, or that would pass for the owner. So scroll anchoring is off
 * while it follows, and `strut`, a second child that is out of the flow, holds the length that the last update saw.
 */
export function useFollow() {
  const scroller = useRef<HTMLElement>(null);
  const strut = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const top = useRef(0);
  const [away, setAway] = useState(false);

  function update(grown: boolean) {
    const box = scroller.current;
    if (!box) return;
    strut.current?.style.setProperty("height", `${box.firstElementChild?.clientHeight}px`);
    const gap = () => box.scrollHeight - box.scrollTop - box.clientHeight;
    // Content that shrinks moves the scroller up too, but leaves it at the end.
    if (gap() <= 1 || (box.scrollTop > top.current && gap() < near)) following.current = true;
    else if (box.scrollTop < top.current) following.current = false;
    if (grown && following.current) box.scrollTop = box.scrollHeight;
    top.current = box.scrollTop;
    box.style.setProperty("overflow-anchor", following.current ? "none" : "auto");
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

  return { scroller, strut, away, toEnd };
}

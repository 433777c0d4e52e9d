// Text that a server or a caller supplied. It is always set in the fixed-width face, which the
// host's own words never use, and it cannot reorder the text around it.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useT } from "../language/translate";
import { blocks, measure, spellOut, splitEscapes } from "./text";

/** A name or a short phrase. */
export function Foreign({ text }: { text: string }) {
  return <bdi class="foreign">{highlight(spellOut(text))}</bdi>;
}

function highlight(text: string) {
  return splitEscapes(text).map((piece, i) => (i % 2 ? <mark key={i}>{piece}</mark> : piece));
}

interface BlockProps {
  text: string;
  label: string;
  literal?: boolean;
  /** Keeps its end in view as it grows, unless the owner has scrolled away. */
  follow?: boolean;
}

/** A value of any length, whole. A long one scrolls, and says how long it is. */
export function ForeignBlock({ text, label, literal, follow }: BlockProps) {
  const t = useT();
  const scroller = useRef<HTMLElement>(null);
  const box = follow && scroller.current;
  const atEnd = !box || box.scrollHeight - box.scrollTop - box.clientHeight < 4;
  useLayoutEffect(() => {
    if (follow && atEnd) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [text]);
  const { lines, characters, content } = useMemo(
    () => ({
      ...measure(text),
      content: blocks(spellOut(text)).map((block, i) => <Block key={i} text={block} first={i === 0} />),
    }),
    [text],
  );
  const style = literal ? "foreign value literal" : "foreign value";
  if (lines <= 8 && characters <= 480) return <div class={style}>{content}</div>;
  const size = { lines: lines.toLocaleString(t.language), characters: characters.toLocaleString(t.language) };
  return (
    <div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets the keyboard scroll only what has a tabindex. */}
      <section ref={scroller} class={`${style} long`} tabIndex={0} aria-label={label}>
        {content}
      </section>
      <p class="about">
        {lines === 1 ? t("1 line, {characters} characters", size) : t("{lines} lines, {characters} characters", size)}
      </p>
    </div>
  );
}

/** All text is in the page from the start, but a later block is laid out and highlighted only once in view. */
function Block({ text, first }: { text: string; first: boolean }) {
  const ref = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(first);
  useEffect(() => {
    if (seen || !ref.current) return;
    const observer = new IntersectionObserver((entries) => setSeen(entries.some((entry) => entry.isIntersecting)));
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [seen]);
  return (
    <div ref={ref} class={first ? undefined : "later"}>
      {seen ? highlight(text) : text}
    </div>
  );
}

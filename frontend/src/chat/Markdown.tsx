// A model's text. Each element is made here from a clean node, and no attribute is copied, so the
// text cannot load anything, or take an id, a class or a role of the host's.

import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { spellOut } from "../summary/text";
import { CopyButton } from "../ui/Button";
import { Link } from "./Link";
import { blocksOf, clean } from "./markup";

export function Markdown({ text }: { text: string }) {
  const blocks = useMemo(() => blocksOf(text), [text]);
  if (!blocks) return <div class="prose lines">{text}</div>;
  return (
    <div class="prose" dir="auto">
      {blocks.map((html, i) => (
        <Block key={i} html={html} />
      ))}
    </div>
  );
}

function Block({ html }: { html: string }) {
  return useMemo(() => <>{inside(clean(html))}</>, [html]);
}

/** What is nested deeper is plain text, since drawing it would overflow the stack. */
const maxDepth = 32;

function inside(parent: Node | null, depth = 0): ComponentChildren {
  return [...(parent?.childNodes ?? [])].map((node) =>
    node instanceof Element && depth < maxDepth ? element(node, inside(node, depth + 1)) : node.textContent,
  );
}

function element(node: Element, children: ComponentChildren): ComponentChildren {
  switch (node.localName) {
    case "a":
      return (
        <Link address={node.getAttribute("href") ?? ""} label={node.textContent}>
          {children}
        </Link>
      );
    case "pre":
      return <Code text={node.textContent} language={node.firstElementChild?.className.replace("language-", "")} />;
    case "table":
      return (
        <div class="grid">
          <table>{children}</table>
        </div>
      );
    case "th":
    case "td":
      return h(node.localName, { style: { textAlign: node.getAttribute("align") } }, children);
    case "ol":
      return <ol start={(node as HTMLOListElement).start}>{children}</ol>;
    // The host's own headings are the first two levels.
    case "h1":
    case "h2":
      return <h3>{children}</h3>;
    case "h3":
      return <h4>{children}</h4>;
    default:
      return h(node.localName, null, children);
  }
}

/** What is copied is what is shown, with invisible characters spelled out and no last line break to run it. */
function Code({ text, language }: { text: string; language?: string }) {
  const code = spellOut(text.replace(/\n+$/, ""));
  return (
    <figure class="listing">
      <figcaption>
        <code class="clip">{language?.match(/^[\w+#.-]{1,20}$/)?.[0]}</code>
        <CopyButton text={code} label="Copy the code" />
      </figcaption>
      <pre dir="ltr">{code}</pre>
    </figure>
  );
}

// A model's Markdown, as inert nodes. Nothing here touches the page.

import DOMPurify from "dompurify";
import { Marked } from "marked";

const marked = new Marked({
  breaks: true,
  // With these two finding nothing, raw HTML is text like any other.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image({ href, raw, text }) {
      const label = text ? `Image: ${text}` : "Image";
      return this.link({ type: "link", href, raw, text: label, tokens: [{ type: "text", raw, text: label }] });
    },
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

/** Past this many characters, parsing at each step of a stream would stall the page. */
const limit = 200_000;

/** The HTML of each block, not yet clean. Undefined if the text is too long, or too deeply nested. */
export function blocksOf(text: string): string[] | undefined {
  if (text.length > limit) return undefined;
  try {
    return marked
      .lexer(text)
      .map((token) => marked.parser([token]))
      .filter(Boolean);
  } catch {
    return undefined;
  }
}

const tags = "p br hr h1 h2 h3 h4 h5 h6 strong em del a code pre blockquote ul ol li table thead tbody tr th td";

export function clean(html: string): DocumentFragment | null {
  return DOMPurify.sanitize(html, {
    ALLOWED_TAGS: tags.split(" "),
    ALLOWED_ATTR: ["href", "start", "align", "class"],
    ALLOW_ARIA_ATTR: false,
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
}

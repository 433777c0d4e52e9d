import { signal } from "@preact/signals";

/** The parts of the address after "#/": ["servers", "files", "review"]. */
export const route = signal(parse());

addEventListener("hashchange", () => {
  route.value = parse();
});

function parse(): string[] {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export function href(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

export function navigate(...parts: string[]) {
  location.hash = href(...parts);
  route.value = parts;
}

/** Brings the top of the screen into view, for new content at the same address. */
export function toTop() {
  document.querySelector("main")?.scrollTo(0, 0);
}

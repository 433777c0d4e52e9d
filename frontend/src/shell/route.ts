import { signal } from "@preact/signals";

/** The parts of the address after "#/": ["servers", "files", "review"]. */
export const route = signal(parse());

const farewells = new Set<() => Promise<unknown>>();

/** Has the screen wait for some brief work before it goes, until the returned function is called. */
export function beforeLeaving(work: () => Promise<unknown>): () => void {
  farewells.add(work);
  return () => farewells.delete(work);
}

/** Does that work now. */
export function takeLeave(): Promise<unknown> {
  return Promise.all([...farewells].map((work) => work()));
}

async function follow() {
  if (farewells.size > 0 && href(...parse()) !== href(...route.peek())) await takeLeave();
  route.value = parse();
}

addEventListener("hashchange", follow);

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
  follow();
}

/** Brings the top of the screen into view, for new content at the same address. */
export function toTop() {
  document.querySelector("main")?.scrollTo(0, 0);
}

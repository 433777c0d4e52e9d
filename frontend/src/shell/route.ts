import { signal } from "@preact/signals";

/** The parts of the address after "#/": ["servers", "files", "review"]. */
export const route = signal(parse());

/** The screen has changes that leaving it would lose. */
export const unsaved = signal(false);

/** Where the owner was going when that stopped them. */
export const detained = signal<string[]>();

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
  const here = href(...route.peek());
  const leaving = href(...parse()) !== here;
  if (leaving && unsaved.peek()) {
    detained.value = parse();
    history.replaceState(null, "", here);
    return;
  }
  if (leaving && farewells.size > 0) await takeLeave();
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
  location[keepsHistory ? "assign" : "replace"](href(...parts));
  follow();
}

/** Navigates without asking about unsaved changes. */
export function abandon(...parts: string[]) {
  unsaved.value = false;
  navigate(...parts);
}

/** Brings the top of the screen into view, for new content at the same address. */
export function toTop() {
  document.querySelector("main")?.scrollTo(0, 0);
}

// WebKit lets even a sandboxed view take the page back with history.back(), so there the screens leave no history.
const keepsHistory = navigator.vendor !== "Apple Computer, Inc.";

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest<HTMLAnchorElement>('a[href^="#/"]');
  if (keepsHistory || !link || event.defaultPrevented) return;
  event.preventDefault();
  location.replace(link.href);
});

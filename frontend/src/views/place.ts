// Where views are drawn. One at a time may float, and none floats over a confirmation or a form.
// Dialogs need no care: the browser draws them above everything.

import { signal } from "@preact/signals";
import type { DisplayMode } from "../api/types";

export const allModes: DisplayMode[] = ["inline", "pip", "fullscreen"];

const floating = signal<{ id: string; mode: DisplayMode }>();

// The page itself is watched, so that a screen cannot forget to say that it has drawn one.
const cards = signal<Element[]>([]);
function findCards() {
  const found = [...document.querySelectorAll(".confirmation")];
  if (found.length !== cards.value.length || found.some((card, i) => card !== cards.value[i])) cards.value = found;
}
new MutationObserver(findCards).observe(document.body, { childList: true, subtree: true });
findCards();

export function place(id: string, mode: DisplayMode) {
  if (mode !== "inline") floating.value = { id, mode };
  else if (floating.peek()?.id === id) floating.value = undefined;
}

/** The mode in force. A full screen has room for the view's own confirmation, beside its frame. */
export function modeOf(id: string, box: Element | null): DisplayMode {
  const mode = floating.value?.id === id ? floating.value.mode : "inline";
  return cards.value.every((card) => mode === "fullscreen" && box?.contains(card)) ? mode : "inline";
}

/** Keeps an element's --top and --left at the corner of the screen's area, which the sidebar is outside. */
export function followArea(box: HTMLElement): () => void {
  const area = box.closest("main") ?? document.body;
  const observer = new ResizeObserver(() => {
    const { top, left } = area.getBoundingClientRect();
    box.style.setProperty("--top", `${top}px`);
    box.style.setProperty("--left", `${left}px`);
  });
  observer.observe(area);
  return () => observer.disconnect();
}

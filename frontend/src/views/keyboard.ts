// Keeps the keyboard in a confirmation, a form or a dialog once the owner has put it there.
//
// No browser stops a frame from calling focus(). So meanwhile frames are inert, and the owner cannot
// enter one by a click or a Tab. A frame that gets the keyboard anyway has taken it, and is ended.

import { effect, signal } from "@preact/signals";

const prompts = ".confirmation, dialog[open]";

/** Where the owner is answering, if anywhere. */
export const answering = signal<{ prompt: Element; control: HTMLElement }>();

const frames = new Map<Element | null, () => void>();

/** Calls `onTheft` if the frame takes the keyboard from a prompt, until the returned function is called. */
export function watchFrame(frame: HTMLIFrameElement, onTheft: () => void): () => void {
  frames.set(frame, onTheft);
  return () => frames.delete(frame);
}

function follow(control: EventTarget | null) {
  if (!(control instanceof HTMLElement) || frames.has(control)) return;
  const prompt = control.closest(prompts);
  answering.value = prompt ? { prompt, control } : undefined;
}

function check() {
  const now = answering.peek();
  if (!now) return;
  if (!now.prompt.isConnected) {
    answering.value = undefined;
    return;
  }
  const onTheft = frames.get(document.activeElement);
  if (!onTheft) return;
  document.activeElement?.remove(); // now, and not at the next render
  onTheft();
  window.focus();
  now.control.focus({ preventScroll: true });
}

addEventListener("focusin", ({ target }) => follow(target));
// A click elsewhere, as on an inert frame, is the owner leaving the prompt.
addEventListener("pointerdown", ({ target }) => {
  if (target instanceof Element && !target.closest(prompts)) answering.value = undefined;
});
// The active element changes only after the event.
addEventListener("blur", () => setTimeout(check));
follow(document.activeElement);

// A window in the background gets no event.
effect(() => {
  if (!answering.value) return;
  const timer = setInterval(check, 50);
  return () => clearInterval(timer);
});

import { useLayoutEffect, useState } from "preact/hooks";
import { sessionSignal } from "../api/session";
import { NewClient } from "../clients/NewClient";
import { AddServer } from "../servers/AddServer";
import { EntryForm } from "../vault/EntryForm";
import type { Addition } from "./commands";
import { Finder } from "./Finder";

const open = sessionSignal(false);
const apple = navigator.platform.startsWith("Mac");

export const shortcut = apple ? { text: "⌘K", keys: "Meta+K" } : { text: "Ctrl K", keys: "Control+K" };

export function openPalette() {
  open.value = true;
}

// A key pressed in a view stays in that view's frame, so no view reaches this. It never opens over another dialog.
function toggle(event: KeyboardEvent) {
  const modified = (apple ? event.metaKey : event.ctrlKey) && !event.altKey && !event.shiftKey;
  if (!modified || event.key.toLowerCase() !== "k") return;
  event.preventDefault();
  if (!event.repeat) open.value = !document.querySelector("dialog[open]");
}

/** The command palette, and the dialogs that it opens over any screen. */
export function Palette({ onLock }: { onLock: () => void }) {
  const [adding, setAdding] = useState<Addition>();
  useLayoutEffect(() => {
    addEventListener("keydown", toggle);
    return () => removeEventListener("keydown", toggle);
  }, []);

  function close() {
    open.value = false;
  }

  if (open.value) return <Finder onAdd={setAdding} onLock={onLock} onClose={close} />;
  const Adding = adding && { server: AddServer, client: NewClient, secret: EntryForm }[adding];
  return Adding ? <Adding onClose={() => setAdding(undefined)} /> : null;
}

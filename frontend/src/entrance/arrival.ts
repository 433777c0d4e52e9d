// What passes from one step of the way in to the next.

import { signal } from "@preact/signals";
import { sessionSignal } from "../api/session";

/** The setup code, if the address held one. */
export const setupCode = signal("");

/** A new recovery key that the owner has yet to save. */
export const recoveryKey = signal("");

/** The passphrase chosen at first run, kept only until the first factors are added. */
export const firstPassphrase = sessionSignal("");

/** Calls that waited for the unlock are held a moment after it. Until this time, one is what the owner came for. */
export const callsDueBy = sessionSignal(0);

/** Whether this home is the demo's. */
export const inDemo = signal(false);

function takeSetupCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("setup");
  if (code === null) return;
  setupCode.value = code;
  history.replaceState(null, "", location.pathname);
}

takeSetupCode();
addEventListener("hashchange", takeSetupCode);

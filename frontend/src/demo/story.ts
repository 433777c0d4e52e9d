// The demo's progress. It lives outside the guide so that a held call outlasts a look at another screen.

import { aborted } from "../api/request";
import { call, sessionSignal } from "../api/session";
import type { DemoReply, DemoStep } from "../api/types";

/** The passphrase of the demo's vault, if this session started the demo. */
export const demoPassphrase = sessionSignal("");

/** Where each step stands. One that has not begun is absent. */
export const progress = sessionSignal<Partial<Record<DemoStep, DemoReply | "running">>>({});

export function succeeded(step: DemoStep): boolean {
  const state = progress.value[step];
  return typeof state === "object" && state.ok;
}

/** Has the sample assistant make the calls in turn, until one fails. */
export async function play(...steps: DemoStep[]) {
  for (const step of steps) {
    progress.value = { ...progress.value, [step]: "running" };
    const reply = await answer(step);
    if (!reply) return;
    progress.value = { ...progress.value, [step]: reply };
    if (!reply.ok) return;
  }
}

/** The reply to a step, however long its call is held. Undefined if the session ends first. */
async function answer(step: DemoStep): Promise<DemoReply | undefined> {
  try {
    for (;;) {
      const reply = await call("demo.step", { step });
      if (reply.code !== "X_PENDING") return reply;
    }
  } catch (error) {
    return aborted(error) ? undefined : { ok: false, code: "", text: (error as Error).message };
  }
}

// The owner's session. Its token lives in this module and nowhere else.

import { computed, type Signal, signal } from "@preact/signals";
import { type Input, type Operation, type Options, type Result, refused, request } from "./request";
import type { Topic } from "./types";

const token = signal<string>();
const inFlight = new Set<AbortController>();
const resets: (() => void)[] = [];
const changes = new EventTarget();

export const signedIn = computed(() => token.value !== undefined);

/** The owner has stopped the host from this page. */
export const hasQuit = signal(false);

/** Starts a session, which lasts as long as its stream of events. */
export function openSession(value: string) {
  closeSession();
  token.value = value;
  const close = () => token.peek() === value && closeSession();
  call("events", {}, { onEvent: announce }).then(close, close);
}

/** Forgets the token and everything loaded with it, and ends its requests. */
export function closeSession() {
  token.value = undefined;
  for (const controller of inFlight) controller.abort();
  for (const reset of resets) reset();
}

// A page kept for the Back button must not come back signed in.
addEventListener("pagehide", closeSession);

/** A signal that returns to its first value when the session ends. */
export function sessionSignal<T>(initial: T): Signal<T> {
  const state = signal(initial);
  resets.push(() => {
    state.value = initial;
  });
  return state;
}

/** Runs one operation in the session. */
export async function call<Name extends Operation>(
  name: Name,
  input: Input<Name>,
  options: Options = {},
): Promise<Result<Name>> {
  const controller = new AbortController();
  options.signal?.addEventListener("abort", () => controller.abort());
  inFlight.add(controller);
  try {
    return await request(name, input, { ...options, token: token.peek(), signal: controller.signal });
  } catch (error) {
    if (refused(error, "signed_out")) closeSession();
    throw error;
  } finally {
    inFlight.delete(controller);
  }
}

/** Stops the host. Unlike a `call`, it outlives the session, which may end before the reply comes. */
export async function quit() {
  await request("quit", {}, { token: token.peek() });
  hasQuit.value = true;
  closeSession();
}

function announce(topic: Topic) {
  changes.dispatchEvent(new Event(topic));
}

/** Calls the listener whenever the topic changes, until the returned function is called. */
export function onChange(topic: Topic, listener: () => void): () => void {
  changes.addEventListener(topic, listener);
  return () => changes.removeEventListener(topic, listener);
}

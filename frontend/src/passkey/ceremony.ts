// The passkey page's side of a ceremony. The page is served at /ID/, and its operations lie beneath that.

import {
  type PublicKeyCredentialCreationOptionsJSON,
  type PublicKeyCredentialRequestOptionsJSON,
  startAuthentication,
  startRegistration,
} from "@simplewebauthn/browser";
import type { Summary } from "../api/types";

export interface Ceremony {
  kind: "enrol" | "confirm";
  summary: Summary;
}

async function post<T>(operation: "state" | "begin" | "finish" | "cancel", body: object = {}): Promise<T> {
  let reply: { result: T; error?: { message: string } };
  try {
    const response = await fetch(operation, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    reply = await response.json();
  } catch (cause) {
    throw new Error("This page has expired or was cancelled. Start again in Wicket.", { cause });
  }
  if (reply.error) throw new Error(reply.error.message);
  return reply.result;
}

export const load = () => post<Ceremony>("state");
export const cancel = () => post<null>("cancel");

export async function enrol(code: string) {
  const optionsJSON = await post<PublicKeyCredentialCreationOptionsJSON>("begin", { code });
  await post("finish", await startRegistration({ optionsJSON }).catch(explain));
}

export async function confirm() {
  const optionsJSON = await post<PublicKeyCredentialRequestOptionsJSON>("begin");
  await post("finish", await startAuthentication({ optionsJSON }).catch(explain));
}

const explanations: Record<string, string> = {
  NotAllowedError: "The browser got no passkey: it was cancelled, timed out or could not verify you. Try again.",
  InvalidStateError: "This device already holds a passkey for Wicket. Use another one.",
};

function explain(cause: Error): never {
  throw new Error(explanations[cause.name] ?? cause.message, { cause });
}

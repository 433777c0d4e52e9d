// The caller's side of a form, and the owner's authenticator app.

import { createHmac } from "node:crypto";
import type { Page } from "@playwright/test";
import { signIn } from "./screens";
import type { Wicket } from "./wicket";

/** Sends a request, and resolves once it has a result. */
export type Ask = (request: object) => Promise<Record<string, unknown>>;

/** Starts a new host with the owner signed in, and adds a client called assistant. */
export async function openWithAsker(page: Page, wicket: Wicket): Promise<Ask> {
  await wicket.init();
  const address = await wicket.serve();
  await signIn(page, address);
  const { token } = JSON.parse(await wicket.run(["client", "add", "assistant", "--json"]));
  return (request) => {
    const result = fetch(new URL("/lsfa", address), {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: JSON.stringify({ expires_in_seconds: 600, ...request }),
    }).then((response) => response.json() as ReturnType<Ask>);
    // It is awaited later. If the test fails first, this one's failure must not hide the cause.
    result.catch(() => {});
    return result;
  };
}

export function required(name: string, type: string, sensitivity: string, suggestion?: unknown) {
  return { name, type, sensitivity, required: true, default: suggestion };
}

export function storeSecret(name: string, more: object = {}) {
  return {
    operation: "store_secret",
    purpose: `To keep ${name}`,
    fields: [required("name", "text", "public", name), required("value", "secret", "secret")],
    validation: { preflight: "name_is_free" },
    ...more,
  };
}

export async function entryNames(wicket: Wicket): Promise<string[]> {
  return JSON.parse(await wicket.run(["secret", "list", "--json"])).map(({ name }: { name: string }) => name);
}

/** RFC 6238's code for a base32 key, so many periods from now. */
export function totp(key: string, periods = 0): string {
  const bits = [...key].map((char) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(char).toString(2).padStart(5, "0"));
  const bytes = (bits.join("").match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2));
  const counter = Buffer.alloc(8);
  counter.writeUInt32BE(Math.floor(Date.now() / 30_000) + periods, 4);
  const mac = createHmac("sha1", Buffer.from(bytes)).update(counter).digest();
  return String((mac.readUInt32BE(mac.readUInt8(19) & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

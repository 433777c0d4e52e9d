// The host words its advice for a terminal. On a screen, a command gives way to the place that does the same.

import { href } from "../shell/route";

/** By a command's first word. Any other command has no screen, and is shown as it is. */
const places = new Map(
  Object.entries({
    Activity: "audit",
    Agents: "agent",
    Chat: "model",
    Clients: "client grant pool",
    Confirmations: "pending",
    Forms: "form",
    Servers: "server tool call",
    Settings: "passkey totp proxy roots",
    Vault: "secret",
  }).flatMap(([place, nouns]) => nouns.split(" ").map((noun) => [noun, place])),
);

/** What to do there, where the advice is only to run the command. */
const deeds = new Map([
  ["passkey add", "add one"],
  ["pool add", "add the pool"],
  ["secret import", "choose to replace it"],
  ["server review", "open its review"],
  ["server set", "allow it"],
  ["server signin", "sign in"],
  ["server signout", "sign out"],
]);

/** The screen that does what a command does. */
export function placeOf(command: string): { label: string; address: string } | undefined {
  const [program, noun = "", verb, name = ""] = command.split(" ");
  const label = places.get(noun);
  if (program !== "wicket" || !label) return undefined;
  const server = noun === "server" && name && name !== "NAME" && !name.startsWith("-") ? [name] : [];
  if (server.length > 0 && verb === "review") server.push(verb);
  return { label, address: href(label.toLowerCase(), ...server) };
}

const advice = /(,? or with|\bwith|\brun|\buse) `(wicket (\w+(?: \w+)?)[^`]*)`(?: and `wicket [^`]+`)*/g;

/** Fits the words before each such command to the name of its place, and drops a flag in brackets. */
export function forScreen(message: string): string {
  return message
    .replace(/ \(--[a-z-]+\)$/, "")
    .replace(advice, (whole, lead: string, command: string, verb: string) => {
      if (lead.endsWith("or with")) return ""; // the message has named a screen already
      if (!placeOf(command)) return whole;
      return `${lead === "with" ? "" : `${deeds.get(verb) ?? "do that"} `}under \`${command}\``;
    });
}

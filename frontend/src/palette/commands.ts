// What the palette offers. Each command only leads somewhere, locks or changes the theme: none answers a request.

import { Bot, KeyRound, Lock, type LucideIcon, MessageCircle, Plus, Server, SunMoon, Workflow } from "lucide-preact";
import { useQuery } from "../api/useQuery";
import { places } from "../shell/places";
import { navigate } from "../shell/route";
import { optionsOf } from "../ui/Choice";
import { theme, themes } from "../ui/theme";

export interface Command {
  label: string;
  kind: string;
  Icon: LucideIcon;
  run: () => void;
}

export type Addition = "server" | "client" | "secret";

export function useCommands(add: (what: Addition) => void, lock: () => void) {
  const servers = useQuery("server.list", {});
  const clients = useQuery("client.list", {});
  const entries = useQuery("entry.list", {});
  const fleet = useQuery("agent.list", {});
  const queries = [servers, clients, entries, fleet];

  const action = (label: string, Icon: LucideIcon, run: () => void) => ({ label, kind: "Action", Icon, run });
  const named = (kind: string, Icon: LucideIcon, path: string[], list: { name: string }[] = []) =>
    list.map(({ name }) => ({ label: name, kind, Icon, run: () => navigate(...path, name) }));
  const listedClients = clients.data?.filter(({ kind }) => kind !== "agent");
  const keptEntries = entries.data?.filter(({ trashed }) => !trashed);

  const commands: Command[] = [
    ...places().map(({ id, label, Icon }) => ({ label, kind: "Screen", Icon, run: () => navigate(id) })),
    ...(["server", "client", "secret"] as const).map((what) => action(`Add a ${what}`, Plus, () => add(what))),
    action("Connect an app", Bot, () => navigate("move-in", "connect")),
    action("New chat", MessageCircle, () => navigate("chat")),
    action("Lock", Lock, lock),
    ...optionsOf(themes).map(({ value, label }) =>
      action(`Theme: ${label}`, SunMoon, () => {
        theme.value = value;
      }),
    ),
    ...named("Server", Server, ["servers"], servers.data),
    ...named("Client", Bot, ["clients"], listedClients),
    ...named("Vault entry", KeyRound, ["vault"], keptEntries),
    ...named("Agent", Workflow, ["agents", "agent"], fleet.data?.agents),
  ];
  return {
    commands,
    loading: queries.some(({ loading }) => loading),
    error: queries.find(({ error }) => error)?.error,
  };
}

/** Those that have every word, led by the one of that very name and then those that begin so. */
export function matching(commands: Command[], search: string): Command[] {
  const text = search.trim().toLowerCase();
  const words = text.split(/\s+/);
  const rank = ({ label }: Command) =>
    label.toLowerCase() === text ? 0 : label.toLowerCase().startsWith(text) ? 1 : 2;
  return commands
    .filter(({ label, kind }) => words.every((word) => `${label} ${kind}`.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b));
}

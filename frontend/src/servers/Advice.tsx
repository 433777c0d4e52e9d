import { href } from "../shell/route";
import { spellOut } from "../summary/text";
import { sentence } from "../ui/format";
import { Sentence } from "../ui/Notice";

/** By command: what to do instead, the name of the place, and its address. */
function onScreen(command: string, server: string): [string, string, string] | undefined {
  const page = server ? href("servers", server) : href("servers");
  const ways: Record<string, [string, string, string]> = {
    "passkey add": ["add one in", "Settings", href("settings")],
    "pool add": ["add the pool in", "Clients", href("clients")],
    "secret set": ["add it in", "the vault", href("vault")],
    "secret restore": ["restore it in", "the vault", href("vault")],
    "server review": ["open", "its review", server ? href("servers", server, "review") : page],
    "server set": ["allow it on", "the server’s page", page],
    "server signin": ["sign in on", "the server’s page", page],
  };
  return ways[command];
}

/** The host's advice. Where it ends with a command, this leads to the screen that does the same. */
export function Advice({ text, server = "" }: { text: string; server?: string }) {
  const [, lead = "", command = ""] = /^([^`]*[,;] )?[^`,;]*`wicket (\w+ \w+).*`\.?$/.exec(text) ?? [];
  const way = onScreen(command, server);
  if (!way) return <Sentence text={text} />;
  const [verb, place, address] = way;
  return (
    <>
      {sentence(`${spellOut(lead)}${verb} `).slice(0, -1)}
      <a href={address}>{place}</a>.
    </>
  );
}

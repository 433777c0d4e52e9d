import { useState } from "preact/hooks";
import type { About } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../ui/Button";
import { optionsOf, Segments } from "../ui/Choice";
import { Copyable } from "../ui/Copyable";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { Loaded, Section } from "../ui/Screen";

export interface Credential {
  name: string;
  token: string;
  /** It is an external agent's. */
  external: boolean;
}

const transports = { stdio: "Command (stdio)", http: "HTTP" };
type Transport = keyof typeof transports;

function configuration(transport: Transport, about: About, token: string): string {
  const wicket =
    transport === "stdio"
      ? { command: about.program, args: ["connect"], env: { WICKET_TOKEN: token, WICKET_HOME: about.home } }
      : { type: "http", url: about.mcp_url, headers: { Authorization: `Bearer ${token}` } };
  return JSON.stringify({ mcpServers: { wicket } }, null, 2);
}

/** Shows a new client's token, once, with settings to paste into that client. */
export function Connect({
  credential: { name, token, external },
  onClose,
}: {
  credential: Credential;
  onClose: () => void;
}) {
  const about = useQuery("about", {});
  const [transport, setTransport] = useState<Transport>("stdio");
  return (
    <Dialog title={`Connect ${name}`} wide onClose={onClose}>
      <Notice tone="warn">The token is shown only now. If you lose it, remove the client and add it again.</Notice>
      <Copyable name="token" text={token} />
      {external ? (
        <Section title="Its endpoint">
          <Endpoint name={name} />
        </Section>
      ) : (
        <Section
          title="Paste into the client’s MCP settings"
          actions={
            <Segments label="Transport" value={transport} options={optionsOf(transports)} onChange={setTransport} />
          }
        >
          <Loaded query={about}>
            {(data) => <Copyable name="settings" text={configuration(transport, data, token)} />}
          </Loaded>
        </Section>
      )}
      <footer class="row end">
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </footer>
    </Dialog>
  );
}

/** Where an external agent sends its tasks. */
export function Endpoint({ name }: { name: string }) {
  return (
    <Loaded query={useQuery("about", {})}>
      {(about) => (
        <div class="stack tight">
          <Copyable name="endpoint" text={new URL("/a2a", about.mcp_url).href} />
          <p class="about">
            GET lists your agents’ cards, and POST gives one a task. Send the token as a bearer token, and{" "}
            <code>{name}</code> as the <code>senderId</code>.
          </p>
        </div>
      )}
    </Loaded>
  );
}

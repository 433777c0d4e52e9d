import { ChevronRight, Plus, Server } from "lucide-preact";
import { useState } from "preact/hooks";
import { join } from "shlex";
import type { ServerState } from "../api/types";
import { useQuery } from "../api/useQuery";
import { href } from "../shell/route";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Badge } from "../ui/Notice";
import { Empty, Loaded, Screen } from "../ui/Screen";
import { AddServer } from "./AddServer";

export function Servers() {
  const servers = useQuery("server.list", {}, "policy");
  const [adding, setAdding] = useState(false);
  return (
    <Screen
      title="Servers"
      about="The MCP servers whose tools your clients reach through Wicket."
      actions={
        <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
          Add server
        </Button>
      }
    >
      <Loaded query={servers}>
        {(list) =>
          list.length === 0 ? (
            <Empty
              icon={Server}
              title="No servers yet"
              about="Add one with the command that starts it. You review its tools before any client can see them."
            />
          ) : (
            <ul class="card list" aria-label="Servers">
              {list.map((server) => (
                <li key={server.name}>
                  <ServerLink server={server} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {adding && <AddServer onClose={() => setAdding(false)} />}
    </Screen>
  );
}

function ServerLink({ server }: { server: ServerState }) {
  return (
    <a class="item" href={href("servers", server.name)}>
      <span class="tile">
        <Server aria-hidden />
      </span>
      <span class="body">
        <strong>{server.name}</strong>
        <span class="muted mono clip">{join([server.command, ...server.args])}</span>
      </span>
      <span class="row">
        {server.running > 0 && <span class="presence on muted small">Running</span>}
        {!server.reviewed && <Badge tone="warn">Needs review</Badge>}
        {server.reviewed && server.unreviewed > 0 && <Badge tone="warn">{server.unreviewed} to review</Badge>}
        {server.reviewed && <Badge>{count(server.routed, "tool")}</Badge>}
        <ChevronRight class="muted" aria-hidden />
      </span>
    </a>
  );
}

import { ChevronRight, Globe, Import, Plus, Server, Stethoscope } from "lucide-preact";
import { useState } from "preact/hooks";
import { join } from "shlex";
import type { ServerState } from "../api/types";
import { useQuery } from "../api/useQuery";
import { href } from "../shell/route";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Badge, Notice } from "../ui/Notice";
import { Empty, Loaded, Screen } from "../ui/Screen";
import { AddServer } from "./AddServer";
import { Doctor } from "./Doctor";
import { Withheld } from "./Folders";

export function Servers() {
  const servers = useQuery("server.list", {}, "policy");
  const clients = useQuery("client.list", {}, "policy");
  const unused = servers.data?.some(({ reviewed }) => reviewed) && clients.data?.length === 0;
  const [adding, setAdding] = useState(false);
  const [checking, setChecking] = useState(false);
  return (
    <Screen
      title="Servers"
      about="What your clients reach through Wicket."
      actions={
        <>
          <Button icon={Stethoscope} onClick={() => setChecking(true)}>
            Check everything
          </Button>
          <a class="button plain" href={href("move-in")}>
            <Import aria-hidden />
            Move in
          </a>
          <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add server
          </Button>
        </>
      }
    >
      {unused && (
        <Notice>
          No app uses these servers yet. <a href={href("move-in", "connect")}>Connect an app</a>.
        </Notice>
      )}
      <Loaded query={servers}>
        {(list) =>
          list.length === 0 ? (
            <Empty
              icon={Server}
              title="No servers yet"
              about="Move in those that your apps already have, or add one by its command or URL. You review its tools before any client can see them."
            />
          ) : (
            <ul class="card list" aria-label="Servers">
              {list.map((server) => (
                <li key={server.name}>
                  <ServerLink server={server} />
                  {server.withheld.length > 0 && (
                    <div class="beneath stack tight">
                      <Withheld server={server} />
                    </div>
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {checking && <Doctor onClose={() => setChecking(false)} />}
      {adding && <AddServer onClose={() => setAdding(false)} />}
    </Screen>
  );
}

function ServerLink({ server }: { server: ServerState }) {
  return (
    <a class="item" href={href("servers", server.name)}>
      <span class="tile">{server.url ? <Globe aria-hidden /> : <Server aria-hidden />}</span>
      <span class="body">
        <strong>{server.name}</strong>
        <span class="muted mono clip">{server.url || join([server.command, ...server.args])}</span>
      </span>
      <span class="row">
        {server.running > 0 && <span class="presence on muted small">Running</span>}
        {server.sign_in === "needed" ? (
          <Badge tone="warn">Needs sign-in</Badge>
        ) : (
          server.trouble && <Badge tone="bad">Failed</Badge>
        )}
        {server.lacks.length > 0 && <Badge tone="warn">Lacks a secret</Badge>}
        {server.develop && <Badge>In development</Badge>}
        {!server.reviewed && <Badge tone="warn">Needs review</Badge>}
        {server.reviewed && server.unreviewed > 0 && <Badge tone="warn">{server.unreviewed} to review</Badge>}
        {server.reviewed && <Badge>{count(server.routed, "tool")}</Badge>}
        <ChevronRight class="muted" aria-hidden />
      </span>
    </a>
  );
}

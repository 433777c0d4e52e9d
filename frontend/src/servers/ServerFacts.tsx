import { RotateCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { join } from "shlex";
import type { ServerState } from "../api/types";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { transports } from "./Remote";
import { SignOut } from "./SignIn";

/** How a server is defined, and what of it is running. */
export function ServerFacts({ server }: { server: ServerState }) {
  const lines = (values: string[]) => values.length > 0 && <pre>{values.join("\n")}</pre>;
  const facts = {
    Command: server.command && <pre>{join([server.command, ...server.args])}</pre>,
    URL: server.url && <pre>{server.url}</pre>,
    Transport: server.transport && transports[server.transport],
    Headers: lines(Object.entries(server.headers).map(([key, value]) => `${key}: ${value}`)),
    "OAuth client": lines([server.oauth.id, server.oauth.secret && `secret ← ${server.oauth.secret}`].filter(Boolean)),
    Scopes: lines(server.oauth.scopes),
    Account: server.sign_in === "done" && <SignOut name={server.name} />,
    Project: server.project && <pre>{server.project}</pre>,
    Folder: server.cwd && <pre>{server.cwd}</pre>,
    "Search path": server.path && (
      <details>
        <summary>That of the terminal that added it</summary>
        <pre>{server.path}</pre>
      </details>
    ),
    Variables: lines(Object.entries(server.env).map(([key, value]) => `${key}=${value}`)),
    Secrets: lines(Object.entries(server.secrets).map(([key, entry]) => `${key} ← ${entry}`)),
    "From your login": lines(server.pass_env),
    [server.url ? "Connections" : "Processes"]: <Running server={server} />,
  };
  return <Facts facts={facts} />;
}

function Running({ server: { name, shared, running, url } }: { server: ServerState }) {
  const [done, setDone] = useState(false);
  const action = useAction();
  const restart = () => authorize("server.restart", { name }).then(() => setDone(true));
  return (
    <div class="row apart">
      <span role="status">
        {shared ? "One, shared" : "One for each session"}; {running || "none"} {url ? "open" : "running"}
        {done && !running && ". The next call starts afresh."}
      </span>
      <Button look="quiet" icon={RotateCw} busy={action.busy} onClick={() => action.run(restart)}>
        Restart
      </Button>
      <Problem message={action.error} />
    </div>
  );
}

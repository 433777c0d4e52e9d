import { Globe, Laptop } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/session";
import type { LocalServer, Model } from "../api/types";
import { authorize } from "../factor/authorize";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Badge, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { ModelDialog } from "./ModelDialog";
import { freeName } from "./names";

/** The two ways to a model. Wicket looks at no port until the owner asks. */
export function AddModel({ models }: { models: Model[] }) {
  const [port, setPort] = useState("");
  const [found, setFound] = useState<{ port: string; servers: LocalServer[] }>();
  const [adding, setAdding] = useState(false);
  const search = useAction();

  async function find() {
    setFound(undefined);
    setFound({ port, servers: await call("model.detect", port ? { port: Number(port) } : {}) });
  }

  return (
    <ul class="card list ways" aria-label="Ways to add a model">
      <li>
        <Form class="item" onSubmit={() => search.run(find)}>
          <span class="tile">
            <Laptop aria-hidden />
          </span>
          <div class="body">
            <strong>On this computer</strong>
            <span class="muted small">llama.cpp, Ollama or LM Studio.</span>
          </div>
          <input
            type="number"
            min={1}
            max={65535}
            aria-label="Port"
            placeholder="Usual ports"
            value={port}
            onInput={(event) => setPort(event.currentTarget.value)}
          />
          <Button submit look={models.length > 0 || found?.servers.length ? "plain" : "primary"} busy={search.busy}>
            Find models
          </Button>
        </Form>
        {(found || search.error) && (
          <div class="beneath stack tight" role="status">
            <Problem message={search.error} />
            {found?.servers.length === 0 && (
              <p class="muted">
                No model was found {found.port ? `at port ${found.port}` : "at ports 8080, 11434 and 1234"}. Start a
                server, as with <code class="command">llama-server -m MODEL.gguf --jinja</code>, or give its port.
              </p>
            )}
            {found?.servers.flatMap((server) =>
              server.models.map((id) => <Found key={server.url + id} server={server} id={id} models={models} />),
            )}
          </div>
        )}
      </li>
      <li class="item">
        <span class="tile">
          <Globe aria-hidden />
        </span>
        <div class="body">
          <strong>At an address</strong>
          <span class="muted small">Any OpenAI-compatible endpoint. Its key goes to the vault.</span>
        </div>
        <Button onClick={() => setAdding(true)}>Add an endpoint</Button>
        {adding && <ModelDialog models={models} onClose={() => setAdding(false)} />}
      </li>
    </ul>
  );
}

function Found({ server: { name, url }, id, models }: { server: LocalServer; id: string; models: Model[] }) {
  const action = useAction();
  const add = () => authorize("model.set", { name: freeName(id, models), url, id });
  return (
    <div class="found">
      <div>
        <Foreign text={id} />
        <p class="about">{name === "local" ? url : `${name} · ${url}`}</p>
        <Problem message={action.error} />
      </div>
      {models.some((model) => model.url === url && model.id === id) ? (
        <Badge tone="good">Added</Badge>
      ) : (
        <Button look="primary" label={`Use ${id}`} busy={action.busy} onClick={() => action.run(add)}>
          Use
        </Button>
      )}
    </div>
  );
}

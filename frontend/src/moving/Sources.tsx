import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/session";
import type { Config, Imported, Source } from "../api/types";
import { useQuery } from "../api/useQuery";
import { AddServer } from "../servers/AddServer";
import { href } from "../shell/route";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Choice";
import { TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { Badge, Problem } from "../ui/Notice";
import { Empty, Loaded, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { type App, appsOf, appTitles } from "./apps";

export interface Choice {
  sources: Source[];
  /** Those whose files are among the sources. */
  apps: App[];
  preview: Imported;
}

const example = `{ "mcpServers": { "time": { "command": "uvx", "args": ["mcp-server-time"] } } }`;

interface Props {
  first: boolean;
  onChosen: (choice: Choice) => void;
  /** The owner has added a server by hand instead. */
  onAdded: (name: string) => void;
}

export function Sources({ onAdded, ...props }: Props) {
  const [adding, setAdding] = useState(false);
  return (
    <>
      <Configs {...props} onAdd={() => setAdding(true)} />
      {adding && <AddServer onAdded={onAdded} onClose={() => setAdding(false)} />}
    </>
  );
}

function Configs({ first, onChosen, onAdd }: Omit<Props, "onAdded"> & { onAdd: () => void }) {
  const found = useQuery("import.find", {});
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const [text, setText] = useState("");
  const action = useAction();
  const pasted = text.trim() !== "";
  // Someone who pastes a snippet has come for that alone, unless they say otherwise.
  const chosen = (found.data ?? []).filter(
    ({ path, servers, error }) => !error && (ticks.get(path) ?? (servers > 0 && !pasted)),
  );

  async function preview() {
    const sources: Source[] = [...new Set(chosen.map(({ path }) => path))].map((path) => ({ path }));
    if (pasted) sources.push({ text });
    onChosen({ sources, apps: appsOf(chosen), preview: await call("import.preview", { sources }) });
  }

  return (
    <Form class="stack loose" onSubmit={() => action.run(preview)}>
      <Section title="On this computer">
        <Loaded query={found}>
          {(configs) =>
            configs.length === 0 ? (
              <Empty
                title="No app’s config was found"
                about={`Wicket looked for ${new Intl.ListFormat("en-GB").format(Object.values(appTitles))}. Paste a server’s settings below, or add one by its command or URL.`}
              />
            ) : (
              <ul class="card list" aria-label="Configs">
                {configs.map((config) => (
                  <ConfigItem
                    key={config.app + config.path}
                    config={config}
                    checked={chosen.includes(config)}
                    onChange={(on) => setTicks(new Map(ticks).set(config.path, on))}
                  />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
      <TextField
        label="Or paste a snippet"
        hint="The settings from a server’s README, or a whole config."
        placeholder={example}
        optional
        value={text}
        onInput={setText}
      />
      <footer class="bar stack tight">
        <Problem message={action.error} />
        <div class="row end">
          <Button icon={Plus} onClick={onAdd}>
            Add by hand
          </Button>
          <span class="spacer" />
          <a class="button quiet" href={href("servers")}>
            {first ? "Skip for now" : "Cancel"}
          </a>
          <Button submit look="primary" busy={action.busy} disabled={chosen.length === 0 && !pasted}>
            Preview
          </Button>
        </div>
      </footer>
    </Form>
  );
}

function ConfigItem({
  config,
  checked,
  onChange,
}: {
  config: Config;
  checked: boolean;
  onChange: (on: boolean) => void;
}) {
  const { title, path, project, servers, installed, error } = config;
  return (
    <li class="item">
      <div class="body">
        <Checkbox checked={checked} disabled={Boolean(error)} hint={<Foreign text={path} />} onChange={onChange}>
          <strong>{title}</strong>
          {project && <span class="muted"> in one project</span>}
        </Checkbox>
        <Problem message={error} />
      </div>
      {installed && <Badge tone="good">Uses Wicket</Badge>}
      {!error && (servers > 0 || !installed) && <Badge>{count(servers, installed ? "other server" : "server")}</Badge>}
    </li>
  );
}

import { AppWindow } from "lucide-preact";
import { useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { type App, appsOf } from "../moving/apps";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Notice, Problem } from "../ui/Notice";
import { Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";

/** The apps whose configs point at Wicket. Draws nothing until there is one. */
export function Apps() {
  const found = useQuery("import.find", {}, "policy");
  const [undone, setUndone] = useState<{ title: string; notes: string[] }>();
  const configs = found.data?.filter(({ installed }) => installed) ?? [];
  if (configs.length === 0 && !undone) return null;
  return (
    <Section title="Apps" about="Their configs point at Wicket. Undoing that writes their secrets back in plain text.">
      <div class="live" role="status">
        {undone && (
          <Notice tone={undone.notes.length > 0 ? "warn" : "good"}>
            {undone.title} has its own settings back. Restart it to finish.
            {undone.notes.map((note) => (
              <p key={note}>
                <Foreign text={note} />
              </p>
            ))}
          </Notice>
        )}
      </div>
      {configs.length > 0 && (
        <ul class="card list" aria-label="Apps">
          {appsOf(configs).map((app) => (
            <AppItem
              key={app.app}
              app={app}
              paths={configs.filter((config) => config.app === app.app).map(({ path }) => path)}
              onUndone={(notes) => {
                setUndone({ title: app.title, notes });
                found.reload();
              }}
            />
          ))}
        </ul>
      )}
    </Section>
  );
}

function AppItem({
  app: { app, title },
  paths,
  onUndone,
}: {
  app: App;
  paths: string[];
  onUndone: (notes: string[]) => void;
}) {
  const action = useAction();
  const undo = () => authorize("client.uninstall", { app }).then(({ notes }) => onUndone(notes));
  return (
    <li class="item">
      <span class="tile">
        <AppWindow aria-hidden />
      </span>
      <div class="body">
        <strong>{title}</strong>
        <span class="muted lines">
          <Foreign text={paths.join("\n")} />
        </span>
        <Problem message={action.error} />
      </div>
      <Button look="quiet" label={`Undo for ${title}`} busy={action.busy} onClick={() => action.run(undo)}>
        Undo
      </Button>
    </li>
  );
}

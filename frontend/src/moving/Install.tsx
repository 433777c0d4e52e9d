import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Installed } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Failure } from "../servers/Failure";
import { href } from "../shell/route";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Badge, Notice, Problem, Progress, Sentence } from "../ui/Notice";
import { Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import type { App } from "./apps";

/** `onBack` is given where the owner picked the app, and may pick another. */
export function Install({
  apps,
  onBack,
  onDone,
}: {
  apps: App[];
  onBack?: () => void;
  onDone: (titles: string[]) => void;
}) {
  const [results, setResults] = useState(new Map<string, Installed>());
  const finished = results.size === apps.length;
  return (
    <>
      {apps.map((app) => (
        <AppInstall
          key={app.app}
          app={app}
          result={results.get(app.app)}
          onInstalled={(result) => setResults((all) => new Map(all).set(app.app, result))}
        />
      ))}
      <footer class="bar row end">
        {onBack && results.size === 0 && (
          <Button look="quiet" onClick={onBack}>
            Choose another app
          </Button>
        )}
        {results.size > 0 ? (
          <Button
            look={finished ? "primary" : "plain"}
            focus={finished}
            onClick={() => onDone(apps.filter(({ app }) => results.has(app)).map(({ title }) => title))}
          >
            Continue
          </Button>
        ) : (
          <a class="button plain" href={href("servers")}>
            Not now
          </a>
        )}
      </footer>
    </>
  );
}

interface Props {
  app: App;
  result?: Installed;
  onInstalled: (result: Installed) => void;
}

function AppInstall({ app: { app, title }, result, onInstalled }: Props) {
  const preview = useQuery("client.preview", { app });
  const action = useAction();
  const plan = result ?? preview.data;
  const moves = plan?.files.some((file) => file.moves.length > 0);
  const install = () => authorize("client.install", { app }).then(onInstalled);

  const button = moves
    ? !result && (
        <Button look="primary" busy={action.busy} onClick={() => action.run(install)}>
          Switch {title} over
        </Button>
      )
    : !result && !preview.loading && <Button onClick={preview.reload}>Check again</Button>;

  return (
    <Section title={title} actions={button}>
      {preview.loading && <Progress>Checking which servers connect…</Progress>}
      <Problem message={action.error ?? preview.error} />
      <div class="live" role="status">
        {result && moves && (
          <Notice tone="good" icon={CircleCheck}>
            <strong>{title} now goes through Wicket.</strong> Restart it to finish.
          </Notice>
        )}
      </div>
      {plan && !moves && <Notice>There is nothing to move.</Notice>}
      {plan?.notes.map((note) => (
        <Notice key={note} tone="warn">
          <Sentence text={note} />
        </Notice>
      ))}
      {plan?.files.map((file) => (
        <File key={file.path} file={file} done={Boolean(result)} />
      ))}
    </Section>
  );
}

function File({ file: { path, moves, stays }, done }: { file: Installed["files"][number]; done: boolean }) {
  return (
    <ul class="card list" aria-label={path}>
      <li class="padded muted">
        <Foreign text={path} />
      </li>
      {moves.map(({ entry, server }, i) => (
        <li key={`move ${i}`} class="item">
          <p class="body">
            <strong>
              <Foreign text={entry} />
            </strong>
            {server !== entry && (
              <span class="about">{server ? `Known here as ${server}` : "Offers all of your servers"}</span>
            )}
          </p>
          <Badge tone="good">{server ? (done ? "Moved" : "Moves") : done ? "Added" : "New"}</Badge>
        </li>
      ))}
      {stays.map(({ entry, reason }, i) => (
        <li key={`stay ${i}`} class="item">
          <div class="body">
            <strong>
              <Foreign text={entry} />
            </strong>
            <Failure error={reason} calm />
          </div>
          <Badge>Stays as it is</Badge>
        </li>
      ))}
    </ul>
  );
}

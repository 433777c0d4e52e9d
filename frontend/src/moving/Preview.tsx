import { KeyRound } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ImportedServer } from "../api/types";
import { authorize } from "../factor/authorize";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Field, SecretField } from "../ui/Field";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { Badge, Problem, Sentence } from "../ui/Notice";
import { Empty, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import type { Choice } from "./Sources";

const states = {
  new: { tone: "good", label: "New" },
  known: { tone: "neutral", label: "Already here" },
  skipped: { tone: "warn", label: "Skipped" },
} as const;

interface Props {
  choice: Choice;
  onBack: () => void;
  onImported: (servers: string[]) => void;
}

export function Preview({ choice: { sources, preview }, onBack, onImported }: Props) {
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const action = useAction();
  const { servers, questions } = preview;
  const fresh = servers.filter(({ state }) => state === "new").length;

  async function apply() {
    const imported = await authorize("import.apply", { sources, answers });
    // One that is already here may be from an earlier run, which stopped before its review.
    onImported([...new Set(imported.servers.filter(({ state }) => state !== "skipped").map(({ name }) => name))]);
  }

  return (
    <Form class="stack loose" onSubmit={() => action.run(apply)}>
      {questions.length > 0 && (
        <Section
          title="Values to fill in"
          about="The config has only placeholders for these. You can also leave them empty for now."
        >
          <div class="card padded stack">
            {questions.map(({ id, server, prompt, secret }, i) => {
              const Input = secret ? SecretField : Field;
              return (
                <Input
                  key={id}
                  label={<Foreign text={prompt} />}
                  hint={secret ? `For ${server}. It goes into the vault.` : `For ${server}.`}
                  optional
                  focus={i === 0}
                  value={answers[id] ?? ""}
                  onInput={(value) => setAnswers({ ...answers, [id]: value })}
                />
              );
            })}
          </div>
        </Section>
      )}
      <Section title="Servers">
        {servers.length === 0 ? (
          <Empty title="No servers to import" about="Go back to choose another file, or to paste a snippet." />
        ) : (
          <ul class="card list" aria-label="Servers">
            {servers.map((server, i) => (
              <Item key={i} server={server} asked={questions.some((question) => question.server === server.name)} />
            ))}
          </ul>
        )}
      </Section>
      <footer class="bar stack tight">
        <Problem message={action.error} />
        <div class="row end">
          <Button look="quiet" onClick={onBack}>
            Back
          </Button>
          <Button submit look="primary" busy={action.busy}>
            {fresh > 0 ? `Import ${count(fresh, "server")}` : "Continue"}
          </Button>
        </div>
      </footer>
    </Form>
  );
}

function Item({ server, asked }: { server: ImportedServer; asked: boolean }) {
  const { name, entry, project, command, secrets, missing, state, reason } = server;
  // A value that is asked for above needs no second word.
  const warning = asked && missing.length > 0 ? "" : reason;
  return (
    <li class="item">
      <div class="body">
        <p>
          <strong>{name || <Foreign text={entry} />}</strong>
          {name && name !== entry && (
            <span class="muted">
              {" "}
              from <Foreign text={entry} />
            </span>
          )}
          {project && (
            <span class="muted">
              {" "}
              for <Foreign text={project} />
            </span>
          )}
        </p>
        {command && (
          <p class="muted">
            <Foreign text={command} />
          </p>
        )}
        {secrets.length > 0 && (
          <p class="row about">
            <KeyRound aria-hidden />
            <span>
              {state === "known" ? "In" : "Goes into"} the vault as <Foreign text={secrets.join(", ")} />
            </span>
          </p>
        )}
        {warning && (
          <p class="about warning">
            <Sentence text={warning} />
          </p>
        )}
      </div>
      <Badge tone={states[state].tone}>{states[state].label}</Badge>
    </li>
  );
}

import { useState } from "preact/hooks";
import type { ServerState } from "../api/types";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Choice";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { Allowed } from "./Folders";

const switches = {
  shared: ["Share it between sessions", "Otherwise each client session gets a process or connection of its own."],
  sampling: ["Let it use the caller’s model", "It can then send prompts of its own to the client that calls it."],
  develop: ["I am developing it", "New and changed tools are accepted without review. Admission still applies."],
};

export function Options({ server }: { server: ServerState }) {
  return (
    <Section title="Options" about="A change restarts the server.">
      <ul class="card list">
        {(["shared", "sampling", "develop"] as const).map((option) => (
          <li key={option} class="padded">
            <Switch server={server} option={option} />
          </li>
        ))}
        {!server.url && (
          <li class="padded stack tight">
            <Folder server={server} />
            {server.folders.map((folder) => (
              <Allowed key={folder} name={server.name} folder={folder} />
            ))}
          </li>
        )}
      </ul>
    </Section>
  );
}

function Switch({ server, option }: { server: ServerState; option: keyof typeof switches }) {
  const action = useAction();
  const [label, hint] = switches[option];
  return (
    <>
      <Checkbox
        checked={server[option]}
        hint={hint}
        onChange={(on) => action.run(() => authorize("server.set", { name: server.name, [option]: on }))}
      >
        {label}
      </Checkbox>
      <Problem message={action.error} />
    </>
  );
}

function Folder({ server: { name, cwd } }: { server: ServerState }) {
  const [draft, setDraft] = useState<string>();
  const action = useAction();
  const folder = draft ?? cwd;
  const save = () => authorize("server.set", { name, cwd: folder.trim() });
  return (
    <Form class="beside" onSubmit={() => action.run(save)}>
      <Field
        label="Folder"
        hint="Leave it empty to run in each session’s folder."
        error={action.error}
        optional
        mono
        value={folder}
        onInput={setDraft}
      />
      <Button submit label="Save the folder" busy={action.busy} disabled={draft === undefined}>
        {draft?.trim() === cwd ? "Saved" : "Save"}
      </Button>
    </Form>
  );
}

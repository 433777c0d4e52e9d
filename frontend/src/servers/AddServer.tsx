import { useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { navigate } from "../shell/route";
import { Checkbox, optionsOf, Segments } from "../ui/Choice";
import { CommandField, commandWords } from "../ui/CommandField";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { useRemote } from "./Remote";
import { environment, type Variable, Variables } from "./Variables";

const kinds = { local: "Local command", remote: "Remote URL" };

interface Props {
  /** Leads to its review, which is otherwise a screen of its own. */
  onAdded?: (name: string) => void;
  onClose: () => void;
}

export function AddServer({ onAdded = (name) => navigate("servers", name, "review"), onClose }: Props) {
  const vault = useQuery("entry.list", {}, "policy").data ?? [];
  const [kind, setKind] = useState<keyof typeof kinds>("local");
  const remote = useRemote(vault);
  const [name, setName] = useState("");
  const [line, setLine] = useState("");
  const [variables, setVariables] = useState<Variable[]>([]);
  const [cwd, setCwd] = useState("");
  const [passed, setPassed] = useState("");
  const [shared, setShared] = useState(false);

  function local() {
    const [command = "", ...args] = commandWords(line);
    const pass_env = passed.split(/[\s,]+/).filter(Boolean);
    return { command, args, cwd: cwd.trim(), pass_env, shared, ...environment(variables, vault) };
  }

  async function add() {
    await authorize("server.add", { name: name.trim(), ...(kind === "remote" ? remote.definition() : local()) });
    onAdded(name.trim());
  }

  return (
    <FormDialog title="Add a server" verb="Add and review" wide onSubmit={add} onClose={onClose}>
      <Segments label="Kind" value={kind} options={optionsOf(kinds)} onChange={setKind} />
      <Field label="Name" placeholder="files" focus value={name} onInput={setName} />
      {kind === "remote" ? (
        remote.fields
      ) : (
        <>
          <CommandField
            label="Command"
            hint="The line that starts the server, with its arguments. No shell is involved."
            placeholder="npx -y @modelcontextprotocol/server-filesystem /path/to/notes"
            value={line}
            onInput={setLine}
          />
          <Variables noun="Variable" variables={variables} vault={vault} onChange={setVariables} />
          <div class="columns">
            <Field label="Folder" hint="Optional. Where the server runs." optional mono value={cwd} onInput={setCwd} />
            <Field
              label="Pass from your login"
              hint="Optional. Names of variables to hand on."
              optional
              mono
              value={passed}
              onInput={setPassed}
            />
          </div>
          <Checkbox
            checked={shared}
            hint="Otherwise each client session gets a process of its own."
            onChange={setShared}
          >
            Share one process
          </Checkbox>
        </>
      )}
    </FormDialog>
  );
}

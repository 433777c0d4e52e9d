import { useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { navigate } from "../shell/route";
import { Checkbox } from "../ui/Choice";
import { CommandField, commandWords } from "../ui/CommandField";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { environment, type Variable, Variables } from "./Variables";

export function AddServer({ onClose }: { onClose: () => void }) {
  const vault = useQuery("entry.list", {}, "policy").data ?? [];
  const [name, setName] = useState("");
  const [line, setLine] = useState("");
  const [variables, setVariables] = useState<Variable[]>([]);
  const [cwd, setCwd] = useState("");
  const [passed, setPassed] = useState("");
  const [shared, setShared] = useState(false);

  async function add() {
    const [command = "", ...args] = commandWords(line);
    await authorize("server.add", {
      name: name.trim(),
      command,
      args,
      cwd: cwd.trim(),
      pass_env: passed.split(/[\s,]+/).filter(Boolean),
      shared,
      ...environment(variables, vault),
    });
    navigate("servers", name.trim(), "review");
  }

  return (
    <FormDialog title="Add a server" verb="Add and review" wide onSubmit={add} onClose={onClose}>
      <Field label="Name" placeholder="files" focus value={name} onInput={setName} />
      <CommandField
        label="Command"
        hint="The line that starts the server, with its arguments. No shell is involved."
        placeholder="npx -y @modelcontextprotocol/server-filesystem /path/to/notes"
        value={line}
        onInput={setLine}
      />
      <Variables variables={variables} vault={vault} onChange={setVariables} />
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
      <Checkbox checked={shared} hint="Otherwise each client session gets a process of its own." onChange={setShared}>
        Share one process
      </Checkbox>
    </FormDialog>
  );
}

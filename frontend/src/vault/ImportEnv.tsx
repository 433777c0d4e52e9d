import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Result } from "../api/request";
import { authorize } from "../factor/authorize";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Choice";
import { Dialog, FormDialog } from "../ui/Dialog";
import { SecretField } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";

export function ImportEnv({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState("");
  const [replace, setReplace] = useState(false);
  const [result, setResult] = useState<Result<"entry.import">>();

  async function load(file: File) {
    setText(decode(new Uint8Array(await file.arrayBuffer())));
  }

  async function store() {
    setResult(await authorize("entry.import", { text, replace }));
    setText("");
    return false;
  }

  if (result) return <Stored {...result} onClose={onClose} />;
  return (
    <FormDialog title="Import a .env file" verb="Import" onSubmit={store} onClose={onClose}>
      <SecretField
        label="Its text"
        hint="Each variable becomes an entry of that name."
        file
        focus
        value={text}
        onInput={setText}
      />
      <div class="row">
        <FileButton onFile={load}>Choose a file</FileButton>
      </div>
      <Checkbox checked={replace} onChange={setReplace}>
        Replace entries that have another value
      </Checkbox>
    </FormDialog>
  );
}

/** PowerShell saves UTF-16, with a byte order mark. */
function decode(bytes: Uint8Array): string {
  return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8").decode(bytes);
}

function Stored({ names, skipped, onClose }: Result<"entry.import"> & { onClose: () => void }) {
  return (
    <Dialog
      title={names.length > 0 ? `Imported ${count(names.length, "entry", "entries")}` : "Nothing to import"}
      onClose={onClose}
    >
      {names.length > 0 ? (
        <>
          <Notice tone="good" icon={CircleCheck}>
            <Foreign text={names.join(", ")} />
          </Notice>
          <p>The file still holds them in plain text. Delete it once nothing else needs it.</p>
        </>
      ) : (
        <p>No variable in it has a value.</p>
      )}
      {skipped.length > 0 && (
        <p class="muted">
          Left out, as empty or only a stand-in: <Foreign text={skipped.join(", ")} />
        </p>
      )}
      <footer class="row end">
        <Button look="primary" focus onClick={onClose}>
          Done
        </Button>
      </footer>
    </Dialog>
  );
}

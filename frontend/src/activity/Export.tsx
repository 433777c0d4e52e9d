import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import type { RecordFilter } from "../api/types";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Checkbox, optionsOf, Segments } from "../ui/Choice";
import { Dialog, FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";

const formats = { csv: "CSV, for a spreadsheet", jsonl: "JSON lines" };

interface Props {
  filter: RecordFilter;
  filtered: boolean;
  onClose: () => void;
}

/** The host writes the file, since the window cannot download one. */
export function Export({ filter, filtered, onClose }: Props) {
  const [format, setFormat] = useState<keyof typeof formats>("csv");
  const [path, setPath] = useState(`~/wicket-log-${new Date().toISOString().slice(0, 10)}.csv`);
  const [replace, setReplace] = useState(false);
  const [done, setDone] = useState<{ records: number; path: string }>();

  async function save() {
    setDone(await authorize("record.save", { ...filter, format, path: path.trim(), replace }));
    return false;
  }

  if (done) {
    return (
      <Dialog title="Exported" onClose={onClose}>
        <Notice tone="good" icon={CircleCheck}>
          Wrote {count(done.records, "record")} to {done.path}.
        </Notice>
        <footer class="row end">
          <Button look="primary" onClick={onClose}>
            Done
          </Button>
        </footer>
      </Dialog>
    );
  }
  return (
    <FormDialog title="Export the log" verb="Export" onSubmit={save} onClose={onClose}>
      <p class="muted">
        {filtered ? "The records that match your filters" : "Every record"}, with the calls’ values. The file is not
        encrypted.
      </p>
      <Segments
        label="Format"
        value={format}
        options={optionsOf(formats)}
        onChange={(next) => {
          setFormat(next);
          setPath(path.replace(/\.(csv|jsonl)$/, `.${next}`));
        }}
      />
      <Field label="File" mono value={path} onInput={setPath} />
      <Checkbox checked={replace} onChange={setReplace}>
        Replace the file if it exists
      </Checkbox>
    </FormDialog>
  );
}

import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Choice";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Notice, Problem } from "../ui/Notice";
import { Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";

/** The host writes the file, since the window cannot download one. */
export function Backup() {
  const [path, setPath] = useState(`~/wicket-${new Date().toISOString().slice(0, 10)}.backup`);
  const [replace, setReplace] = useState(false);
  const [written, setWritten] = useState<string>();
  const action = useAction();

  async function backUp() {
    setWritten(undefined);
    setWritten(await authorize("backup", { path: path.trim(), replace }));
    setReplace(false);
  }

  return (
    <Section
      title="Backup"
      about="Everything in one encrypted file, which your present passphrase or recovery key opens."
    >
      <Form class="card padded stack tight" onSubmit={() => action.run(backUp)}>
        <div class="beside">
          <Field label="Backup file" mono value={path} onInput={setPath} />
          <Button submit busy={action.busy}>
            Back up
          </Button>
        </div>
        <Checkbox checked={replace} onChange={setReplace}>
          Replace the file if it exists
        </Checkbox>
        <Problem message={action.error} />
        <div class="live" role="status">
          {written && (
            <Notice tone="good" icon={CircleCheck}>
              Backed up to {written}. Keep a copy away from this computer;{" "}
              <code class="command">wicket restore FILE</code> brings it back.
            </Notice>
          )}
        </div>
      </Form>
    </Section>
  );
}

import { useState } from "preact/hooks";
import type { Settings } from "../api/types";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Field, TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";

type Draft = Partial<Pick<Settings, "proxy" | "roots">>;

export function Network({ saved }: { saved: Settings }) {
  const [draft, setDraft] = useState<Draft>({});
  const [sent, setSent] = useState<Draft>();
  const action = useAction();
  const { proxy, roots } = { ...saved, ...draft };

  async function save() {
    await authorize("settings.set", { proxy: proxy.trim(), roots });
    setSent(draft);
  }

  return (
    <Form class="card padded stack tight" onSubmit={() => action.run(save)}>
      <Field
        label="Proxy"
        hint={
          <>
            Leave it empty to connect directly. For a password, write <code>{`\${secret:ENTRY}`}</code>.
          </>
        }
        placeholder="http://proxy.example.com:8080"
        optional
        mono
        value={proxy}
        onInput={(proxy) => setDraft({ ...draft, proxy })}
      />
      <TextField
        label="Extra certificate roots"
        hint="In PEM. Whoever holds a root’s key can pose as any remote server."
        placeholder="-----BEGIN CERTIFICATE-----"
        rows={2}
        optional
        value={roots}
        onInput={(roots) => setDraft({ ...draft, roots })}
      />
      <Problem message={action.error} />
      <div class="row end">
        <Button submit label="Save the network settings" busy={action.busy}>
          <span aria-live="polite">{sent === draft ? "Saved" : "Save"}</span>
        </Button>
      </div>
    </Form>
  );
}

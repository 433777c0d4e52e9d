import { Cpu, Trash2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api/session";
import type { Model } from "../api/types";
import { authorize } from "../factor/authorize";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Notice, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { ModelDialog } from "./ModelDialog";

export function ModelItem({ model, models }: { model: Model; models: Model[] }) {
  const { name, url, id, key } = model;
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const [listed, setListed] = useState<string[]>();
  const checking = useAction();
  const close = () => setDialog(undefined);

  function forget() {
    setListed(undefined);
    checking.clear();
  }
  useEffect(forget, [url, id, key]);

  function check() {
    forget();
    checking.run(() => call("model.check", { name }).then(setListed));
  }

  return (
    <li>
      <div class="item">
        <span class="tile">
          <Cpu aria-hidden />
        </span>
        <div class="body">
          <strong>{name}</strong>
          <span class="muted small">{[id !== name && id, url, key && `Key: ${key}`].filter(Boolean).join(" · ")}</span>
        </div>
        <div class="row">
          <Button look="quiet" label={`Check ${name}`} busy={checking.busy} onClick={check}>
            Check
          </Button>
          <Button look="quiet" label={`Edit ${name}`} onClick={() => setDialog("edit")}>
            Edit
          </Button>
          <Button look="quiet" icon={Trash2} label={`Remove ${name}`} onClick={() => setDialog("remove")} />
        </div>
      </div>
      {(listed || checking.error) && (
        <div class="beneath" role="status">
          <Problem message={checking.error} />
          {listed?.includes(id) && <Notice tone="good">The endpoint answers, and has this model.</Notice>}
          {listed?.includes(id) === false && (
            <Notice tone="warn">
              The endpoint answers, but does not list this model. It lists{" "}
              {listed.length > 0 ? <Foreign text={listed.slice(0, 12).join(", ")} /> : "none"}.
            </Notice>
          )}
        </div>
      )}
      {dialog === "edit" && <ModelDialog models={models} model={model} onClose={close} />}
      {dialog === "remove" && (
        <FormDialog
          title={`Remove ${name}?`}
          verb="Remove model"
          danger
          onSubmit={() => authorize("model.remove", { name })}
          onClose={close}
        >
          <p>Its chats stay, and can go on with another model.{key && " Its key stays in the vault."}</p>
        </FormDialog>
      )}
    </li>
  );
}

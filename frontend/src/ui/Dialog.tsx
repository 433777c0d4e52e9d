import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useT } from "../language/translate";
import { Button } from "./Button";
import { Form } from "./Form";
import { Problem } from "./Notice";
import { useAction } from "./useAction";

interface Props {
  title: string;
  wide?: boolean;
  class?: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, wide, class: look, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  const t = useT();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing, unlike removal, gives the keyboard back to whatever had it.
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={ref} lang={t.language} class={wide ? "wide" : look} aria-labelledby={id} onCancel={onClose}>
      <header>
        <h2 id={id}>{title}</h2>
        <Button look="quiet" icon={X} label={t("Close")} onClick={onClose} />
      </header>
      <div class="stack">{children}</div>
    </dialog>
  );
}

interface FormProps extends Props {
  /** The text of the submit button. */
  verb: string;
  danger?: boolean;
  /** Makes the change. The dialog closes after it, unless it throws or returns false. */
  onSubmit: () => Promise<unknown>;
}

export function FormDialog({ verb, danger, onSubmit, children, ...dialog }: FormProps) {
  const action = useAction();
  async function submit() {
    if ((await onSubmit()) !== false) dialog.onClose();
  }
  return (
    <Dialog {...dialog}>
      <Form onSubmit={() => action.run(submit)}>
        {children}
        <footer class="stack tight">
          <Problem message={action.error} />
          <div class="row end">
            <Button onClick={dialog.onClose}>Cancel</Button>
            <Button submit look={danger ? "danger" : "primary"} busy={action.busy}>
              {verb}
            </Button>
          </div>
        </footer>
      </Form>
    </Dialog>
  );
}

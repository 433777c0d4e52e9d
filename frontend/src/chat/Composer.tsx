import { ArrowUp, Square, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import type { ChatHeading, Model } from "../api/types";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { named, optionsOf, Select } from "../ui/Choice";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { useFocus } from "../ui/useFocus";
import { drafts, proposal, setDraft } from "./drafts";

type Choice = Pick<ChatHeading, "model" | "mode">;

interface Props {
  /** Empty for a new one. */
  chat: string;
  models: Model[];
  choice: Choice;
  onChoose: (change: Partial<Choice>) => void;
  onSend: (text: string) => Promise<void>;
  /** Given while a turn runs. */
  onStop?: () => Promise<unknown>;
  children?: ComponentChildren;
}

const modes = optionsOf({ normal: "Normal", "tool-only": "Tool-only" });

export function Composer({ chat, models, choice, onChoose, onSend, onStop, children }: Props) {
  const draft = drafts.value[chat] ?? "";
  const box = useFocus<HTMLTextAreaElement>();
  const action = useAction();
  const names = named(models.map(({ name }) => name));
  const gone = { value: choice.model, label: `${choice.model} (removed)`, disabled: true };

  useLayoutEffect(() => {
    const area = box.current;
    if (!area) return;
    // Its form keeps its height while it is measured, or the messages above would move.
    area.form?.style.setProperty("min-height", `${area.form.offsetHeight}px`);
    area.style.height = "auto";
    area.style.height = `${area.scrollHeight}px`;
    area.form?.style.removeProperty("min-height");
  }, [draft]);

  // A confirmation that has been answered takes the keyboard's place with it.
  useEffect(() => {
    if (!onStop && document.activeElement === document.body && getSelection()?.isCollapsed) box.current?.focus();
  }, [Boolean(onStop)]);

  function submit() {
    if (onStop || !draft.trim()) return;
    box.current?.focus();
    action.run(() => onSend(draft).then(dismiss));
  }

  function sendOnEnter(event: KeyboardEvent) {
    // WebKit ends a composition before the Enter that accepts it, and marks that key with code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    submit();
  }

  function stop() {
    box.current?.focus();
    if (onStop) action.run(onStop);
  }

  return (
    <div class="dock column">
      {children}
      <Problem message={action.error} />
      <Proposal chat={chat} draft={draft} />
      <Form class="composer" onSubmit={submit}>
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          spellcheck={false}
          aria-label="Message"
          placeholder="Write a message"
          value={draft}
          onKeyDown={sendOnEnter}
          onInput={(event) => setDraft(chat, event.currentTarget.value)}
        />
        <div class="pickers">
          <Select
            label="Model"
            value={choice.model}
            options={names.some(({ value }) => value === choice.model) ? names : [gone, ...names]}
            onChange={(model) => onChoose({ model })}
          />
          <Select label="Mode" value={choice.mode} options={modes} onChange={(mode) => onChoose({ mode })} />
          <span class="spacer" />
          {onStop ? (
            <Button key="stop" icon={Square} label="Stop" busy={action.busy} onClick={stop} />
          ) : (
            <Button submit look="primary" icon={ArrowUp} label="Send" busy={action.busy} disabled={!draft.trim()} />
          )}
        </div>
      </Form>
    </div>
  );
}

function dismiss() {
  proposal.value = undefined;
}

/** Says which words are a view's, or offers them where the owner had already typed some. */
function Proposal({ chat, draft }: { chat: string; draft: string }) {
  if (proposal.value?.chat !== chat) return null;
  const { tool, text } = proposal.value;
  const taken = draft.includes(text);
  return (
    <div class="proposal" role="status">
      <p class="about">
        The view of <Foreign text={tool} /> {taken ? "wrote this. Read it before you send it." : "has a message."}
      </p>
      {!taken && <Button onClick={() => setDraft(chat, draft ? `${draft}\n\n${text}` : text)}>Add it to mine</Button>}
      <Button look="quiet" icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}

import { ArrowDown, Pencil, RotateCcw, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/session";
import type { ChatPage, Model } from "../api/types";
import { Button } from "../ui/Button";
import { Problem, Progress } from "../ui/Notice";
import { Loaded } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { DeleteChat, RenameChat } from "./ChatDialogs";
import { Composer } from "./Composer";
import { dropSent } from "./drafts";
import { Message } from "./Message";
import { justBegun } from "./NewChat";
import { TopBar } from "./TopBar";
import { useChat } from "./useChat";
import { useFollow } from "./useFollow";

interface Props {
  id: string;
  models: Model[];
  onBrowse: () => void;
}

export function Conversation({ id, models, onBrowse }: Props) {
  const chat = useChat(id);
  const [Dialog, setDialog] = useState<typeof RenameChat>();
  return (
    <>
      <TopBar title={chat.data?.title ?? "Chat"} onBrowse={onBrowse}>
        <Button look="quiet" icon={Pencil} label="Rename this chat" onClick={() => setDialog(() => RenameChat)} />
        <Button look="quiet" icon={Trash2} label="Delete this chat" onClick={() => setDialog(() => DeleteChat)} />
      </TopBar>
      <Loaded query={chat}>{(page) => <Thread page={page} models={models} />}</Loaded>
      {Dialog && chat.data && <Dialog chat={chat.data} onClose={() => setDialog(undefined)} />}
    </>
  );
}

/** How many of a long chat's messages are drawn at first, and with each request for more. */
const batch = 60;

function Thread({ page, models }: { page: ChatPage; models: Model[] }) {
  const { id, messages, running } = page;
  const { scroller, strut, away, toEnd } = useFollow();
  const [first, setFirst] = useState(Math.max(0, messages.length - batch));
  const [opened] = useState(() => justBegun.get(id) ?? Date.now());
  justBegun.delete(id);
  const action = useAction();
  const last = messages.at(-1);
  const thinking = running && (last?.role !== "assistant" || (last.calls?.every(isDone) ?? !last.text));

  async function send(text: string) {
    await call("chat.send", { id, text });
    dropSent(id, text);
    action.clear();
    toEnd();
  }

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets the keyboard scroll only what has a tabindex. */}
      <section ref={scroller} class="thread" tabIndex={0} aria-label="Messages">
        <div class="column" role="log" aria-busy={running && !last?.calls?.some(({ held }) => held)}>
          {first > 0 && (
            <div class="earlier">
              <Button onClick={() => setFirst(Math.max(0, first - batch))}>Show earlier messages</Button>
            </div>
          )}
          {messages.slice(first).map((message, i) => (
            <Message key={first + i} chat={id} message={message} opened={opened} busy={running && message === last} />
          ))}
          {thinking && <Progress>Thinking…</Progress>}
          {!running && last && (
            <div class="row retry">
              <Button
                look={last.role === "notice" ? "plain" : "quiet"}
                icon={RotateCcw}
                onClick={() => action.run(() => call("chat.retry", { id }).then(toEnd))}
              >
                Retry
              </Button>
            </div>
          )}
        </div>
        <div ref={strut} class="strut" />
      </section>
      <Composer
        chat={id}
        models={models}
        choice={page}
        onChoose={(change) => action.run(() => call("chat.set", { id, ...change }))}
        onSend={send}
        onStop={running ? () => call("chat.stop", { id }) : undefined}
      >
        {away && (
          <span class="to-end">
            <Button icon={ArrowDown} label="Go to the end" onClick={toEnd} />
          </span>
        )}
        <Problem message={action.error} />
      </Composer>
    </>
  );
}

function isDone({ state }: { state: string }): boolean {
  return state === "done";
}

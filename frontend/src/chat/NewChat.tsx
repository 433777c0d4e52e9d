import { MessageCircle } from "lucide-preact";
import { call, sessionSignal } from "../api/session";
import type { ChatHeading, Model } from "../api/types";
import { navigate } from "../shell/route";
import { Empty } from "../ui/Screen";
import { AddModel } from "./AddModel";
import { Composer } from "./Composer";
import { dropSent } from "./drafts";
import { TopBar } from "./TopBar";

const chosen = sessionSignal<Pick<ChatHeading, "model" | "mode">>({ model: "", mode: "normal" });

/** When the first message was sent, of a chat that is about to be shown. */
export const justBegun = new Map<string, number>();

export function NewChat({ models, onBrowse }: { models: Model[]; onBrowse: () => void }) {
  const { mode } = chosen.value;
  const model = (models.find(({ name }) => name === chosen.value.model) ?? models[0])?.name;

  async function send(text: string) {
    const sent = Date.now();
    const { id } = await call("chat.send", { model, mode, text });
    justBegun.set(id, sent);
    dropSent("", text, id);
    navigate("chat", id);
  }

  return (
    <>
      <TopBar title="New chat" onBrowse={onBrowse} />
      <div class="opening">
        {model ? (
          <>
            <Empty
              icon={MessageCircle}
              title="What would you like done?"
              about="The model can use your tools. It never sees a stored secret, and actions need your confirmation."
            />
            <Composer
              chat=""
              models={models}
              choice={{ model, mode }}
              onChoose={(change) => {
                chosen.value = { model, mode, ...change };
              }}
              onSend={send}
            />
          </>
        ) : (
          <div class="column stack">
            <Empty
              icon={MessageCircle}
              title="Choose a model to chat with"
              about="It can use your tools. It never sees a stored secret, and actions need your confirmation."
            />
            <AddModel models={models} />
          </div>
        )}
      </div>
    </>
  );
}

import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { Loaded } from "../ui/Screen";
import { ChatSettings } from "./ChatSettings";
import { Conversation } from "./Conversation";
import { History } from "./History";
import { LinkDialog } from "./Link";
import { NewChat } from "./NewChat";

/** `id` is a chat's, or "settings". With none, it is a new chat. */
export function Chat({ id }: { id?: string }) {
  const models = useQuery("model.list", {}, "policy");
  // In a narrow window, the history takes the chat's place.
  const [browsing, setBrowsing] = useState(false);
  useEffect(() => setBrowsing(false), [id]);
  if (id === "settings") return <ChatSettings models={models} />;
  const browse = () => setBrowsing(true);
  return (
    <div class={browsing ? "chat browsing" : "chat"}>
      <History current={id} onLeave={() => setBrowsing(false)} />
      <div class="talk">
        <Loaded query={models}>
          {(list) =>
            id ? (
              <Conversation key={id} id={id} models={list} onBrowse={browse} />
            ) : (
              <NewChat models={list} onBrowse={browse} />
            )
          }
        </Loaded>
      </div>
      <LinkDialog />
    </div>
  );
}

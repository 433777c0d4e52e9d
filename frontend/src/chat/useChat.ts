import { useEffect, useState } from "preact/hooks";
import { reloader } from "../api/reloader";
import { aborted } from "../api/request";
import { call, onChange } from "../api/session";
import type { ChatMessage, ChatPage } from "../api/types";
import type { Query } from "../api/useQuery";

/** The place from which a retry drops messages: after the owner's last, or the last with calls. */
export function retryPlace(messages: ChatMessage[]): number {
  return messages.findLastIndex(({ role, calls }) => role === "user" || calls) + 1;
}

/** A whole chat, kept up to date. Only what may have changed is loaded again, so other messages keep their identity. */
export function useChat(id: string): Query<ChatPage> {
  const [state, setState] = useState<{ data?: ChatPage; error?: string }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const controller = new AbortController();
    let known: ChatPage | undefined;
    const load = reloader(controller.signal, async () => {
      const messages = known?.messages ?? [];
      // A turn changes only its last message, but the turn may have begun with a retry that is still dropping some.
      const from = Math.max(0, Math.min(retryPlace(messages), messages.length - Number(known?.running ?? 0)));
      try {
        const page = await call("chat.show", { id, from }, { signal: controller.signal });
        known = { ...page, from: 0, messages: [...messages.slice(0, page.from), ...page.messages] };
        setState({ data: known });
      } catch (error) {
        if (!aborted(error)) setState(({ data }) => ({ data, error: (error as Error).message }));
      }
    });

    load();
    const unsubscribe = onChange("chats", load);
    return () => {
      unsubscribe();
      controller.abort();
    };
  }, [id, attempt]);

  return { ...state, loading: !state.data, reload: () => setAttempt(attempt + 1) };
}

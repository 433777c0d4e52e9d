// What the owner has typed and not sent. It lives outside the screen so that it outlasts a look at another.

import { sessionSignal } from "../api/session";
import { spellOut } from "../summary/text";

/** By chat. A new chat's is under "". */
export const drafts = sessionSignal<Record<string, string>>({});

export function setDraft(chat: string, text: string) {
  drafts.value = { ...drafts.value, [chat]: text };
}

/** Takes a message that the host has accepted out of its draft. Whatever was typed meanwhile moves to `next`. */
export function dropSent(chat: string, sent: string, next = chat) {
  const draft = drafts.value[chat] ?? "";
  drafts.value = { ...drafts.value, [chat]: "", [next]: draft.startsWith(sent) ? draft.slice(sent.length) : draft };
}

/** The latest message that a view has proposed, until it is sent or dismissed. */
export const proposal = sessionSignal<{ chat: string; tool: string; text: string } | undefined>(undefined);

/** Takes a view's message. It fills an empty composer, and never changes what the owner has typed. */
export function propose(chat: string, tool: string, message: string) {
  const text = spellOut(message);
  const draft = drafts.value[chat];
  if (!draft || draft === proposal.value?.text) setDraft(chat, text);
  proposal.value = { chat, tool, text };
}

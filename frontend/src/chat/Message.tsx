import { useMemo } from "preact/hooks";
import type { ChatMessage } from "../api/types";
import { CopyButton } from "../ui/Button";
import { Notice, Sentence } from "../ui/Notice";
import { Markdown } from "./Markdown";
import { ToolCall } from "./ToolCall";

interface Props {
  chat: string;
  message: ChatMessage;
  /** When the chat came on screen. What is older is history. */
  opened: number;
  /** The model is still at work on it. */
  busy: boolean;
}

/** It is drawn again only when it changes, so a long chat costs nothing while its end streams. */
export function Message({ chat, message, opened, busy }: Props) {
  return useMemo(() => draw({ chat, message, opened, busy }), [message, busy]);
}

function draw({ chat, message: { role, text, calls, cut, stopped, time }, opened, busy }: Props) {
  if (role === "user")
    return (
      <div class="said lines" dir="auto">
        <span class="unseen">You: </span>
        {text}
      </div>
    );
  if (role === "notice")
    return (
      <Notice tone={stopped ? "neutral" : "warn"}>
        <Sentence text={text} />
      </Notice>
    );
  // Calls are made in order, so one that follows an unfinished one has not begun.
  const current = calls?.findIndex(({ state }) => state !== "done") ?? 0;
  return (
    <div class="answer stack tight">
      <span class="unseen">The model: </span>
      {text && <Markdown text={text} />}
      {calls?.map((call, i) => (
        <ToolCall key={i} chat={chat} call={call} queued={i > current} fresh={Date.parse(time) >= opened} />
      ))}
      {!calls && !busy && (
        <div class="row afterword">
          <CopyButton text={text} label="Copy the answer" />
          {cut && <span class="about">This answer was cut short.</span>}
        </div>
      )}
    </div>
  );
}

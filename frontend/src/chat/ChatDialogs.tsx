import { useState } from "preact/hooks";
import { call } from "../api/session";
import type { ChatHeading } from "../api/types";
import { navigate } from "../shell/route";
import { FormDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";

interface Props {
  chat: ChatHeading;
  onClose: () => void;
}

export function RenameChat({ chat, onClose }: Props) {
  const [title, setTitle] = useState(chat.title);
  const rename = () => call("chat.set", { id: chat.id, title: title.trim() });
  return (
    <FormDialog title="Rename this chat" verb="Rename" onSubmit={rename} onClose={onClose}>
      <Field label="Title" focus value={title} onInput={setTitle} />
    </FormDialog>
  );
}

export function DeleteChat({ chat, onClose }: Props) {
  const remove = () => call("chat.delete", { id: chat.id }).then(() => navigate("chat"));
  return (
    <FormDialog title="Delete this chat?" verb="Delete chat" danger onSubmit={remove} onClose={onClose}>
      <p>Its messages cannot be brought back. The records of its calls stay in Activity.</p>
    </FormDialog>
  );
}

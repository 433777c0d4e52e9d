import { demoPassphrase } from "../demo/story";
import { FormCard } from "../forms/FormCard";
import { href } from "../shell/route";
import { Notice, Problem } from "../ui/Notice";
import { Card } from "./Card";
import { isForm, useWaiting } from "./waiting";

interface Props {
  id: string;
  /** Leaving the screen would withdraw the call, so a form is drawn here too. */
  stay?: boolean;
}

/** What a call waits for, in line, for as long as it waits. It turns up by itself, so it never takes the keyboard. */
export function Held({ id, stay }: Props) {
  const waiting = useWaiting();
  const item = waiting.data?.find((each) => each.id === id);
  if (!item) return <Problem message={waiting.error} />;
  if (!isForm(item)) return <Card key={id} confirmation={item} focus={false} passphrase={demoPassphrase.value} />;
  if (stay) return <FormCard key={id} form={item} ended={false} focus={false} />;
  return (
    <Notice>
      This call waits for a form. <a href={href("confirmations", id)}>Open the form</a>
    </Notice>
  );
}

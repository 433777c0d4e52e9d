import type { ComponentChildren } from "preact";
import { call, sessionSignal } from "../api/session";
import { ForeignBlock } from "../summary/Foreign";
import { FormDialog } from "../ui/Dialog";
import { linkTo } from "../views/offers";

const asked = sessionSignal<URL | undefined>(undefined);

interface Props {
  address: string;
  /** The text of `children`. */
  label: string;
  children: ComponentChildren;
}

/** A model's link, with its real site beside it. It has no href, which a drag or a menu could follow unasked. */
export function Link({ address, label, children }: Props) {
  const url = openable(address);
  if (!url) return <>{children}</>;
  const ask = () => {
    asked.value = url;
  };
  function askOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or the same key would press the dialog's first button
    ask();
  }
  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: a button would not wrap with the text around it. */}
      <span role="link" tabIndex={0} title={url.href} onClick={ask} onKeyDown={askOnEnter}>
        {children}
      </span>
      {!`${label}/`.startsWith(`${url.origin}/`) && <bdi class="site"> ({url.host})</bdi>}
    </>
  );
}

function openable(address: string): URL | undefined {
  try {
    return linkTo(address).url;
  } catch {
    return undefined;
  }
}

/** Asks before the link that the owner clicked is opened. */
export function LinkDialog() {
  const url = asked.value;
  if (!url) return null;
  const close = () => {
    asked.value = undefined;
  };
  return (
    <FormDialog
      title="Open this link?"
      verb="Open"
      onSubmit={() => call("link.open", { url: url.href })}
      onClose={close}
    >
      <p>
        It opens a page of <strong>{url.host}</strong> in your browser. The model wrote the address, and that site will
        see all of it.
      </p>
      <ForeignBlock text={url.href} label="Address" />
    </FormDialog>
  );
}

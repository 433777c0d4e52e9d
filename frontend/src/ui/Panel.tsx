import type { ComponentChildren } from "preact";
// Inlined, since a panel also stands when the host has gone.
import logo from "../logo.svg?inline";

interface Props {
  title: string;
  about?: ComponentChildren;
  /** A small line above the title, such as "Step 1 of 3". */
  step?: string;
  wide?: boolean;
  children?: ComponentChildren;
}

/** A page that asks one thing, outside the shell. */
export function Panel({ title, about, step, wide, children }: Props) {
  return (
    <main class={wide ? "panel wide" : "panel"}>
      <header>
        <img src={logo} alt="Wicket" width={48} height={48} />
        {step && <p class="caption">{step}</p>}
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </header>
      {children}
    </main>
  );
}

import type { ComponentChildren } from "preact";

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
        <span class="logo" role="img" aria-label="Wicket" />
        {step && <p class="caption">{step}</p>}
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </header>
      {children}
    </main>
  );
}

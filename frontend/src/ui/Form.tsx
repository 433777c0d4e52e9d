import type { ComponentChildren } from "preact";

interface Props {
  class?: string;
  /** Leaves every check to the host. The browser's speak its own language, and cannot reach into a folded section. */
  unchecked?: boolean;
  onSubmit: () => void;
  children: ComponentChildren;
}

export function Form(props: Props) {
  return (
    <form
      class={props.class ?? "stack"}
      noValidate={props.unchecked}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
    >
      {props.children}
    </form>
  );
}

import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useT } from "../language/translate";
import { useFocus } from "./useFocus";

interface Props {
  look?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
  /** The accessible name, where the text alone is missing or would not say what it acts on. */
  label?: string;
  submit?: boolean;
  busy?: boolean;
  disabled?: boolean;
  focus?: boolean;
  onClick?: () => void;
  children?: ComponentChildren;
}

export function Button({ look = "plain", icon: Icon, label, submit, busy, disabled, focus, onClick, children }: Props) {
  return (
    <button
      ref={useFocus<HTMLButtonElement>(focus ?? false)}
      type={submit ? "submit" : "button"}
      class={`button ${look} ${children ? "" : "square"}`}
      aria-label={label}
      title={children ? undefined : label}
      // A busy button is not `disabled`, which would drop the keyboard's place.
      aria-disabled={busy}
      disabled={disabled}
      onClick={busy ? undefined : onClick}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function Spinner() {
  return <LoaderCircle class="spinner" aria-hidden />;
}

interface CopyProps {
  text: string;
  label?: string;
  /** Only an icon, for a row of them. */
  quiet?: boolean;
  children?: string;
}

export function CopyButton({ text, label, quiet, children }: CopyProps) {
  const t = useT();
  const [outcome, setOutcome] = useState<"Copied" | "Could not copy">();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome("Could not copy");
    }
  }

  if (quiet && outcome !== "Could not copy") {
    return <Button look="quiet" icon={outcome ? Check : Copy} label={outcome ? t(outcome) : label} onClick={copy} />;
  }
  return (
    <Button icon={outcome === "Copied" ? Check : Copy} label={outcome ? undefined : label} onClick={copy}>
      <span aria-live="polite">{outcome ? t(outcome) : (children ?? t("Copy"))}</span>
    </Button>
  );
}

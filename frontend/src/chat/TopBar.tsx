import { History } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Button } from "../ui/Button";

interface Props {
  title: string;
  onBrowse: () => void;
  children?: ComponentChildren;
}

export function TopBar({ title, onBrowse, children }: Props) {
  return (
    <header class="topbar">
      <span class="when-narrow">
        <Button look="quiet" icon={History} label="Show the history" onClick={onBrowse} />
      </span>
      <h1 class="clip">{title}</h1>
      {children}
    </header>
  );
}

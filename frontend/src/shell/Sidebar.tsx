import { Lock, Search } from "lucide-preact";
import { inDemo } from "../entrance/arrival";
import { openPalette, shortcut } from "../palette/Palette";
import { Spinner } from "../ui/Button";
import { Badge, Problem } from "../ui/Notice";
import type { Action } from "../ui/useAction";
import { places } from "./places";
import { href } from "./route";

interface Props {
  place: string;
  open: number;
  locking: Action;
  onLock: () => void;
}

export function Sidebar({ place, open, locking, onLock }: Props) {
  return (
    <nav class="sidebar" aria-label="Main">
      <div class="brand">
        <span class="logo" />
        Wicket
        {inDemo.value && <Badge>Demo</Badge>}
      </div>
      <button
        type="button"
        class="place"
        title="Search"
        aria-haspopup="dialog"
        aria-keyshortcuts={shortcut.keys}
        onClick={openPalette}
      >
        <Search aria-hidden />
        <span class="label">Search</span>
        <kbd aria-hidden>{shortcut.text}</kbd>
      </button>
      {places().map(({ id, label, Icon }) => (
        <a key={id} class="place" href={href(id)} title={label} aria-current={id === place ? "page" : undefined}>
          <Icon aria-hidden />
          <span class="label">{label}</span>
          {id === "confirmations" && open > 0 && <span class="count">{open}</span>}
        </a>
      ))}
      <span class="spacer" />
      <Problem message={locking.error} />
      <button type="button" class="place" title="Lock" onClick={onLock}>
        {locking.busy ? <Spinner /> : <Lock aria-hidden />}
        <span class="label">Lock</span>
      </button>
    </nav>
  );
}

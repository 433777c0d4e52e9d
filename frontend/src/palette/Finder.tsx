import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../ui/Dialog";
import { verbatim } from "../ui/Field";
import { count } from "../ui/format";
import { Problem } from "../ui/Notice";
import { type Addition, type Command, matching, useCommands } from "./commands";

/** How many results are drawn. */
const most = 50;

interface Props {
  onAdd: (what: Addition) => void;
  onLock: () => void;
  onClose: () => void;
}

/** A combobox of commands. The keyboard stays in its input, and the arrows move the selection. */
export function Finder({ onAdd, onLock, onClose }: Props) {
  const { commands, loading, error } = useCommands(onAdd, onLock);
  const [search, setSearch] = useState("");
  const [wanted, setWanted] = useState(0);
  const entering = useRef(false);
  const id = useId();
  const found = matching(commands, search);
  const shown = found.slice(0, most);
  const at = Math.min(wanted, shown.length - 1);
  const active = at < 0 ? undefined : `${id}-${at}`;

  useLayoutEffect(() => {
    if (active) document.getElementById(active)?.scrollIntoView({ block: "nearest" });
  }, [active, search]);

  function run(command?: Command) {
    if (!command) return;
    onClose();
    command.run();
  }

  function press(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") setWanted((at + 1) % Math.max(shown.length, 1));
    else if (event.key === "ArrowUp") setWanted(at > 0 ? at - 1 : Math.max(shown.length - 1, 0));
    else if (event.key === "Enter") entering.current ||= !event.repeat;
    else return;
    event.preventDefault();
  }

  // Enter acts on release. Held down, it would go on to press whatever has the keyboard next, which may be Confirm.
  function release(event: KeyboardEvent) {
    if (event.key !== "Enter" || !entering.current) return;
    entering.current = false;
    run(shown[at]);
  }

  return (
    <Dialog title="Search" class="palette" onClose={onClose}>
      <input
        {...verbatim}
        type="text"
        role="combobox"
        autofocus
        autocomplete="off"
        aria-label="A screen, an action or a name"
        aria-autocomplete="list"
        aria-expanded={shown.length > 0}
        aria-controls={id}
        aria-activedescendant={active}
        placeholder="A screen, an action or a name"
        value={search}
        onInput={(event) => {
          setSearch(event.currentTarget.value);
          setWanted(0);
        }}
        onKeyDown={press}
        onKeyUp={release}
      />
      <div id={id} role="listbox" aria-label="Results" hidden={shown.length === 0}>
        {shown.map((command, i) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the combobox takes the keys.
          <div
            key={`${command.kind} ${command.label}`}
            id={`${id}-${i}`}
            role="option"
            tabIndex={-1}
            aria-selected={i === at}
            onPointerMove={() => setWanted(i)}
            onClick={() => run(command)}
          >
            <command.Icon aria-hidden />
            <span class="clip">{command.label}</span> <span class="muted small">{command.kind}</span>
          </div>
        ))}
      </div>
      <Problem message={error} />
      <p class="about" role="status">
        {found.length > 0
          ? `${count(found.length, "result")}. ${found.length > most ? "Type more to narrow them." : "↑ ↓ to choose, Enter to open."}`
          : loading
            ? "Searching…"
            : "Nothing matches. Try the name of a screen, server, client, vault entry or agent."}
      </p>
    </Dialog>
  );
}

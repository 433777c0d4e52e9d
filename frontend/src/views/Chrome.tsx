import { AppWindow, Maximize2, Minimize2, PictureInPicture2, ScrollText, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { DisplayMode, OpenView } from "../api/types";
import { Foreign, ForeignBlock } from "../summary/Foreign";
import { Button, Spinner } from "../ui/Button";
import { Domains } from "./Domains";

const switches = {
  inline: { icon: Minimize2, label: "Show in line" },
  pip: { icon: PictureInPicture2, label: "Show as picture in picture" },
  fullscreen: { icon: Maximize2, label: "Fill the screen" },
};

interface Props {
  view: OpenView;
  ready: boolean;
  /** The modes that it can be switched to. */
  modes: DisplayMode[];
  log: string[];
  onMode: (mode: DisplayMode) => void;
  onClose: () => void;
}

/** The host's own strip above a view: whose it is, where it can reach, and the owner's controls. */
export function Chrome({ view, ready, modes, log, onMode, onClose }: Props) {
  const [logShown, setLogShown] = useState(false);
  return (
    <header>
      <div class="view-title">
        {ready ? <AppWindow aria-hidden /> : <Spinner />}
        <p class="small">
          View of <strong>{view.server}</strong>{" "}
          <span class="muted">
            <Foreign text={view.tool} />
          </span>
        </p>
        {log.length > 0 && <Button look="quiet" icon={ScrollText} label="Log" onClick={() => setLogShown(!logShown)} />}
        {modes.map((mode, i) => (
          // Keyed by position, so that the keyboard keeps its place when the modes change.
          <Button key={i} look="quiet" {...switches[mode]} onClick={() => onMode(mode)} />
        ))}
        <Button look="quiet" icon={X} label="Close the view" onClick={onClose} />
      </div>
      <Domains lead="It can reach" domains={view.domains} anyHost={view.anyHost} />
      {logShown && <ForeignBlock text={log.join("\n")} label="The view’s log" follow />}
    </header>
  );
}

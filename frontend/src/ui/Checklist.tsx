import type { ComponentChildren } from "preact";
import { Checkbox } from "./Choice";

interface Props {
  legend: string;
  names: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
  /** What goes under the boxes. */
  children?: ComponentChildren;
}

/** Chooses any of some names. One that is chosen is listed even if it is not among them. */
export function Checklist({ legend, names, chosen, onChange, children }: Props) {
  return (
    <fieldset class="checklist">
      <legend>{legend}</legend>
      {[...new Set([...names, ...chosen])].map((name) => (
        <Checkbox
          key={name}
          checked={chosen.includes(name)}
          onChange={(on) => onChange(on ? [...chosen, name] : chosen.filter((other) => other !== name))}
        >
          {name}
        </Checkbox>
      ))}
      {children}
    </fieldset>
  );
}

import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { FormInput, OpenForm } from "../api/types";
import { useT } from "../language/translate";
import { Foreign } from "../summary/Foreign";

interface Props {
  form: OpenForm;
  /** The ids of the sections that are folded. */
  folded: string[];
  onFolded: (ids: string[]) => void;
  children: (input: FormInput) => ComponentChildren;
}

/** A form's controls, one after another or in sections. */
export function Layout({ form: { sections, arranged, inputs }, folded, onFolded, children: control }: Props) {
  const t = useT();
  if (sections.length === 0) return <div class="controls">{inputs.map(control)}</div>;
  return (
    <div class="stack tight">
      {arranged && <p class="caption">{t("The caller chose these headings")}</p>}
      {sections.map(({ id, title, fields }) => {
        const open = !folded.includes(id);
        function toggle(event: Event) {
          event.preventDefault();
          onFolded(open ? [...folded, id] : folded.filter((other) => other !== id));
        }
        return (
          <details key={id} class={arranged ? "group arranged" : "group"} open={open}>
            {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button. */}
            <summary onClick={toggle}>
              <ChevronRight aria-hidden />
              {arranged ? <Foreign text={title} /> : t.host(title)}
            </summary>
            <div class="controls">
              {fields.flatMap((field) => inputs.filter(({ name }) => name === field)).map(control)}
            </div>
          </details>
        );
      })}
    </div>
  );
}

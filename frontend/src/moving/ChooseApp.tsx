import { useState } from "preact/hooks";
import { NewClient } from "../clients/NewClient";
import { href } from "../shell/route";
import { Button } from "../ui/Button";
import { optionsOf } from "../ui/Choice";
import { Section } from "../ui/Screen";
import { type App, appTitles } from "./apps";

/** For an owner who imported from no app. `onAdded` follows a client that was set up by hand. */
export function ChooseApp({ onChosen, onAdded }: { onChosen: (app: App) => void; onAdded: () => void }) {
  const [adding, setAdding] = useState(false);
  return (
    <>
      <Section title="Which app do you use?" about="You will see what changes in its config before it does.">
        <div class="apps">
          {optionsOf(appTitles).map(({ value, label }) => (
            <Button key={value} onClick={() => onChosen({ app: value, title: label })}>
              {label}
            </Button>
          ))}
        </div>
      </Section>
      <Section
        title="Another app"
        about="Any MCP client will do. You get a token, and settings to paste into it."
        actions={<Button onClick={() => setAdding(true)}>Add a client</Button>}
      />
      <footer class="bar row end">
        <a class="button plain" href={href("servers")}>
          Not now
        </a>
      </footer>
      {adding && <NewClient onAdded={onAdded} onClose={() => setAdding(false)} />}
    </>
  );
}

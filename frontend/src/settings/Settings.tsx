import { useState } from "preact/hooks";
import { join } from "shlex";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { optionsOf, Segments } from "../ui/Choice";
import { CommandField, commandWords } from "../ui/CommandField";
import { Facts } from "../ui/Facts";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { Loaded, Screen, Section } from "../ui/Screen";
import { chooseTheme, currentTheme, themes } from "../ui/theme";
import { useAction } from "../ui/useAction";
import { Network } from "./Network";
import { Passkeys } from "./Passkeys";
import { Quit } from "./Quit";
import { Secrets } from "./Secrets";

export function Settings() {
  const factors = useQuery("factor.list", {}, "policy");
  const settings = useQuery("settings.get", {}, "policy");
  const about = useQuery("about", {});
  const version = useQuery("status", {}).data?.version;
  return (
    <Screen title="Settings">
      <Loaded query={factors}>
        {({ passkeys, pin }) => (
          <>
            <Passkeys passkeys={passkeys} />
            <Secrets pin={pin} />
          </>
        )}
      </Loaded>
      <Section
        title="Theme"
        actions={<Segments label="Theme" value={currentTheme()} options={optionsOf(themes)} onChange={chooseTheme} />}
      />
      <Section
        title="Browser"
        about="Passkey and sign-in pages open in your system’s browser, unless you name another."
      >
        <Loaded query={settings}>{({ browser }) => <Browser saved={join(browser)} />}</Loaded>
      </Section>
      <Section
        title="Network"
        about="How Wicket reaches remote servers. It ignores proxies and roots in its environment."
      >
        <Loaded query={settings}>{(saved) => <Network saved={saved} />}</Loaded>
      </Section>
      <Section title="About">
        <Loaded query={about}>
          {({ home, mcp_url }) => (
            <Facts facts={{ Version: version, Home: <pre>{home}</pre>, "MCP address": <pre>{mcp_url}</pre> }} />
          )}
        </Loaded>
      </Section>
      <Quit />
    </Screen>
  );
}

function Browser({ saved }: { saved: string }) {
  const [draft, setDraft] = useState<string>();
  const [sent, setSent] = useState<string>();
  const action = useAction();
  const line = draft ?? saved;

  async function save() {
    await authorize("settings.set", { browser: commandWords(line) });
    setSent(line);
  }

  return (
    <Form class="card padded stack tight" onSubmit={() => action.run(save)}>
      <div class="beside">
        <CommandField
          label="Browser command"
          hint="Leave it empty for the system’s browser."
          placeholder="firefox --new-window"
          optional
          value={line}
          onInput={setDraft}
        />
        <Button submit busy={action.busy}>
          <span aria-live="polite">{sent === line ? "Saved" : "Save"}</span>
        </Button>
      </div>
      <Problem message={action.error} />
    </Form>
  );
}

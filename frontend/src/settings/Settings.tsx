import type { Signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { join } from "shlex";
import { Retention } from "../activity/Retention";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { languageChoice, languageChoices } from "../language/language";
import { Button } from "../ui/Button";
import { optionsOf, Segments } from "../ui/Choice";
import { CommandField, commandWords } from "../ui/CommandField";
import { Facts } from "../ui/Facts";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { Loaded, Screen, Section } from "../ui/Screen";
import { theme, themes } from "../ui/theme";
import { useAction } from "../ui/useAction";
import { Authenticator } from "./Authenticator";
import { Autostart } from "./Autostart";
import { Backup } from "./Backup";
import { Keychain } from "./Keychain";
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
        {({ passkeys, pin, totp }) => (
          <>
            <Passkeys passkeys={passkeys} />
            <Secrets pin={pin} />
            <Authenticator enrolled={totp} />
          </>
        )}
      </Loaded>
      <Keychain />
      <Autostart />
      <Backup />
      <Retention />
      <Preference title="Theme" choice={theme} labels={themes} />
      <Preference
        title="Language"
        about="Of confirmations, forms and the passkey page."
        choice={languageChoice}
        labels={languageChoices}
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

interface PreferenceProps<T extends string> {
  title: string;
  about?: string;
  choice: Signal<T>;
  labels: Record<T, string>;
}

function Preference<T extends string>({ title, about, choice, labels }: PreferenceProps<T>) {
  function choose(value: T) {
    choice.value = value;
  }
  const control = <Segments label={title} value={choice.value} options={optionsOf(labels)} onChange={choose} />;
  return <Section title={title} about={about} actions={control} />;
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

import { Check } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { href, navigate } from "../shell/route";
import { Screen } from "../ui/Screen";
import { Inspect } from "./Inspect";
import { Install } from "./Install";
import { Preview } from "./Preview";
import { type Choice, Sources } from "./Sources";

const steps = {
  find: ["Find", "Bring the servers that your apps already use. Nothing changes until you confirm."],
  import: ["Import", "Their secrets go into the vault. Nothing is started, and your files stay as they are."],
  review: ["Review", "Read and prepare tools run at once. An action waits for you each time."],
  install: [
    "Switch over",
    "Each server keeps its name in the app, and goes through Wicket. You can undo this in Clients.",
  ],
};
type Step = keyof typeof steps;

/** From the configs of the owner's apps, or a pasted snippet, to apps that go through Wicket. It can be run again. */
export function MoveIn({ first }: { first: boolean }) {
  const [step, setStep] = useState<Step>("find");
  const [choice, setChoice] = useState<Choice>();
  const [servers, setServers] = useState<string[]>([]);
  const apps = choice?.apps ?? [];

  // Each step starts at its top, with the keyboard in it.
  useLayoutEffect(() => {
    const main = document.querySelector("main");
    main?.scrollTo(0, 0);
    main?.focus();
  }, [step]);

  return (
    <Screen
      title="Move in"
      about={steps[step][1]}
      step={first ? "The last step of setup" : undefined}
      back={first ? undefined : { href: href("servers"), label: "Servers" }}
    >
      <Trail current={step} installs={step === "find" || apps.length > 0} />
      {/* It stays, so that Back finds what was chosen and pasted. */}
      {(step === "find" || step === "import") && (
        <div hidden={step !== "find"}>
          <Sources
            first={first}
            onChosen={(chosen) => {
              setChoice(chosen);
              setStep("import");
            }}
          />
        </div>
      )}
      {step === "import" && choice && (
        <Preview
          choice={choice}
          onBack={() => setStep("find")}
          onImported={(names) => {
            setServers(names);
            setChoice({ ...choice, sources: [] }); // a snippet may hold a secret
            setStep("review");
          }}
        />
      )}
      {step === "review" && (
        <Inspect servers={servers} onDone={() => (apps.length > 0 ? setStep("install") : navigate("servers"))} />
      )}
      {step === "install" && <Install apps={apps} />}
    </Screen>
  );
}

function Trail({ current, installs }: { current: Step; installs: boolean }) {
  const shown = (Object.keys(steps) as Step[]).filter((step) => installs || step !== "install");
  return (
    <ol class="trail" aria-label="Steps">
      {shown.map((step, i) => (
        <li key={step} aria-current={step === current ? "step" : undefined}>
          <span class="marker">{i < shown.indexOf(current) ? <Check aria-label="Done" /> : i + 1}</span>
          {steps[step][0]}
        </li>
      ))}
    </ol>
  );
}

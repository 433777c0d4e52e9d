import { Check } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { href, navigate } from "../shell/route";
import { Loaded, Screen } from "../ui/Screen";
import type { App } from "./apps";
import { ChooseApp } from "./ChooseApp";
import { FirstCall } from "./FirstCall";
import { Inspect } from "./Inspect";
import { Install } from "./Install";
import { Preview } from "./Preview";
import { type Choice, Sources } from "./Sources";

const steps = {
  find: ["Find", "Bring the servers that your apps already use. Nothing changes until you confirm."],
  import: ["Import", "Their secrets go into the vault. Nothing is started, and your files stay as they are."],
  review: ["Review", "Read and prepare tools run at once. An action waits for you each time."],
  install: ["Connect", "Your app goes through Wicket, and its servers keep their names. You can undo this in Clients."],
  call: ["First call", "See that it works."],
};
type Step = keyof typeof steps;

/**
 * From the configs of the owner's apps, a pasted snippet or a server added by hand, to an app's first call through Wicket.
 * It can be run again. With `connecting`, the servers are there already.
 */
export function MoveIn({ first, connecting }: { first: boolean; connecting: boolean }) {
  const [step, setStep] = useState<Step>(connecting ? "install" : "find");
  const newest = useQuery("record.list", { limit: 1 });
  const [picked, setPicked] = useState<App>();
  const [connected, setConnected] = useState(["your app"]);
  const [choice, setChoice] = useState<Choice>();
  const [servers, setServers] = useState<string[]>([]);
  const apps = picked ? [picked] : (choice?.apps ?? []);
  const connects = first || connecting || apps.length > 0;
  const all = Object.keys(steps) as Step[];
  const trail = connecting ? all.slice(-2) : connects || step === "find" ? all : all.slice(0, -2);
  const back = connecting ? { href: href("clients"), label: "Clients" } : { href: href("servers"), label: "Servers" };

  // Each step starts at its top, with the keyboard in it.
  useLayoutEffect(() => {
    const main = document.querySelector("main");
    main?.scrollTo(0, 0);
    main?.focus();
  }, [step, picked]);

  return (
    <Screen
      title={connecting ? "Connect an app" : "Move in"}
      about={steps[step][1]}
      step={first ? "The last step of setup" : undefined}
      back={first ? undefined : back}
    >
      <Trail current={step} shown={trail} />
      {/* It stays, so that Back finds what was chosen and pasted. */}
      {(step === "find" || step === "import") && (
        <div hidden={step !== "find"}>
          <Sources
            first={first}
            onAdded={(name) => {
              setChoice(undefined);
              setServers([name]);
              setStep("review");
            }}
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
        <Inspect servers={servers} onDone={() => (connects ? setStep("install") : navigate("servers"))} />
      )}
      {step === "install" &&
        (apps.length > 0 ? (
          <Install
            apps={apps}
            onBack={picked && (() => setPicked(undefined))}
            onDone={(titles) => {
              setConnected(titles);
              setStep("call");
            }}
          />
        ) : (
          <ChooseApp onChosen={setPicked} onAdded={() => setStep("call")} />
        ))}
      {step === "call" && (
        <Loaded query={newest}>{([last]) => <FirstCall app={connected.join(" or ")} after={last?.seq ?? 0} />}</Loaded>
      )}
    </Screen>
  );
}

function Trail({ current, shown }: { current: Step; shown: Step[] }) {
  return (
    <ol class="trail" aria-label="Steps">
      {shown.map((step, i) => (
        <li key={step} aria-current={step === current ? "step" : undefined}>
          <span class="marker">{i < shown.indexOf(current) ? <Check aria-label="Done" /> : i + 1}</span>
          <span class="name">{steps[step][0]}</span>
        </li>
      ))}
    </ol>
  );
}

import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Activity } from "../activity/Activity";
import { call, closeSession } from "../api/session";
import type { Confirmation } from "../api/types";
import type { Query } from "../api/useQuery";
import { Clients } from "../clients/Clients";
import { Confirmations } from "../confirmations/Confirmations";
import { isForm, needsAnswer, useWaiting, type Waiting } from "../confirmations/waiting";
import { Console } from "../console/Console";
import { Guide } from "../demo/Guide";
import { inDemo } from "../entrance/arrival";
import { Forms } from "../forms/Forms";
import { MoveIn } from "../moving/MoveIn";
import { Palette } from "../palette/Palette";
import { ReviewScreen } from "../servers/ReviewScreen";
import { ServerScreen } from "../servers/ServerScreen";
import { Servers } from "../servers/Servers";
import { Settings } from "../settings/Settings";
import { count } from "../ui/format";
import { useAction } from "../ui/useAction";
import { Vault } from "../vault/Vault";
import { RecordView } from "../views/RecordView";
import { lazy } from "./lazy";
import { href, route } from "./route";
import { Sidebar } from "./Sidebar";

const Chat = lazy(async () => (await import("../chat/Chat")).Chat);
const Agents = lazy(async () => (await import("../agents/Agents")).Agents);

export function Shell() {
  const confirmations = useWaiting();
  const unanswered = confirmations.data?.filter(needsAnswer) ?? [];
  const open = unanswered.length;
  const path = href(...route.value);
  const [place = "confirmations", name] = route.value;
  const main = useRef<HTMLElement>(null);
  const locking = useAction();
  const lock = () => locking.run(() => call("lock", {}).then(closeSession));

  useEffect(() => {
    document.title = open ? `(${open}) Wicket` : "Wicket";
    return () => {
      document.title = "Wicket";
    };
  }, [open]);

  // Each screen starts at its top, with the keyboard in it.
  useLayoutEffect(() => {
    if (path) main.current?.focus();
  }, [path]);

  const noun = unanswered.every(isForm) ? "form" : unanswered.some(isForm) ? "request" : "call";
  const waiting = `${count(open, `${noun} needs`, `${noun}s need`)} your answer`;
  return (
    <div class="shell">
      <Sidebar
        place={place !== "move-in" ? place : name === "connect" ? "clients" : "servers"}
        open={open}
        locking={locking}
        onLock={lock}
      />
      <Palette onLock={lock} />
      <main key={place === "chat" && name !== "settings" ? place : path} ref={main} tabIndex={-1}>
        {screenAt(route.value, confirmations)}
      </main>
      <div aria-live="polite">
        {open > 0 &&
          (place === "confirmations" || place === "guide" ? (
            <span class="unseen">{waiting}</span>
          ) : (
            <a class="banner" href={href("confirmations")}>
              {waiting}
            </a>
          ))}
      </div>
    </div>
  );
}

function screenAt([place, name, page, tool]: string[], confirmations: Query<Waiting[]>) {
  const calls = confirmations.data?.filter((item): item is Confirmation => !isForm(item)) ?? [];
  switch (place) {
    case "chat":
      return <Chat id={name} />;
    case "agents":
      return <Agents page={name} name={page} />;
    case "servers":
      if (!name) return <Servers />;
      if (page === "console" && tool) return <Console server={name} name={tool} held={calls} />;
      return page === "review" ? <ReviewScreen name={name} /> : <ServerScreen name={name} />;
    case "move-in":
      return <MoveIn first={name === "first"} connecting={name === "connect"} />;
    case "clients":
      return <Clients sought={name} />;
    case "vault":
      return <Vault sought={name} />;
    case "forms":
      return <Forms />;
    case "activity":
      return name ? <RecordView seq={Number(name)} /> : <Activity />;
    case "settings":
      return <Settings />;
    default:
      if (place === "guide" && inDemo.value) return <Guide confirmations={calls} />;
      return <Confirmations query={confirmations} started={name} />;
  }
}

import {
  Activity,
  Bot,
  ClipboardList,
  Compass,
  KeyRound,
  Lock,
  MessageCircle,
  Server,
  Settings,
  ShieldCheck,
  Workflow,
} from "lucide-preact";
import { call, closeSession } from "../api/session";
import { inDemo } from "../entrance/arrival";
import { Spinner } from "../ui/Button";
import { Badge, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { href } from "./route";

const places = [
  { id: "guide", label: "Guide", Icon: Compass },
  { id: "confirmations", label: "Confirmations", Icon: ShieldCheck },
  { id: "chat", label: "Chat", Icon: MessageCircle },
  { id: "agents", label: "Agents", Icon: Workflow },
  { id: "servers", label: "Servers", Icon: Server },
  { id: "clients", label: "Clients", Icon: Bot },
  { id: "vault", label: "Vault", Icon: KeyRound },
  { id: "forms", label: "Forms", Icon: ClipboardList },
  { id: "activity", label: "Activity", Icon: Activity },
  { id: "settings", label: "Settings", Icon: Settings },
];

export function Sidebar({ place, open }: { place: string; open: number }) {
  const lock = useAction();
  return (
    <nav class="sidebar" aria-label="Main">
      <div class="brand">
        <span class="logo" />
        Wicket
        {inDemo.value && <Badge>Demo</Badge>}
      </div>
      {places
        .filter(({ id }) => id !== "guide" || inDemo.value)
        .map(({ id, label, Icon }) => (
          <a key={id} class="place" href={href(id)} title={label} aria-current={id === place ? "page" : undefined}>
            <Icon aria-hidden />
            <span class="label">{label}</span>
            {id === "confirmations" && open > 0 && <span class="count">{open}</span>}
          </a>
        ))}
      <span class="spacer" />
      <Problem message={lock.error} />
      <button
        type="button"
        class="place"
        title="Lock"
        onClick={() => lock.run(() => call("lock", {}).then(closeSession))}
      >
        {lock.busy ? <Spinner /> : <Lock aria-hidden />}
        <span class="label">Lock</span>
      </button>
    </nav>
  );
}

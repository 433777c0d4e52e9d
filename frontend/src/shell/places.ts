import {
  Activity,
  Bot,
  ClipboardList,
  Compass,
  KeyRound,
  MessageCircle,
  Server,
  Settings,
  ShieldCheck,
  Workflow,
} from "lucide-preact";
import { inDemo } from "../entrance/arrival";

const all = [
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

/** The main screens, in order. */
export function places() {
  return all.filter(({ id }) => id !== "guide" || inDemo.value);
}

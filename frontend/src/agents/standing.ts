import { Ban, Check, CircleAlert, CircleDashed, Hand, LoaderCircle, type LucideIcon, TimerOff } from "lucide-preact";
import type { Run, RunStatus } from "../api/types";
import type { Tone } from "../ui/Notice";

export const statuses: Record<RunStatus, { label: string; tone: Tone; Icon: LucideIcon }> = {
  running: { label: "Running", tone: "neutral", Icon: LoaderCircle },
  parked: { label: "Waits for you", tone: "warn", Icon: Hand },
  success: { label: "Succeeded", tone: "good", Icon: Check },
  partial: { label: "Partly done", tone: "warn", Icon: CircleDashed },
  error: { label: "Failed", tone: "bad", Icon: CircleAlert },
  timeout: { label: "Timed out", tone: "bad", Icon: TimerOff },
  cancelled: { label: "Cancelled", tone: "neutral", Icon: Ban },
};

export function isCycle(run: Run): boolean {
  return run.agent === "director";
}

export function titleOf(run: Run): string {
  return isCycle(run) ? run.schedule : run.agent;
}

/** Who gave a run its task, to follow "from". */
export function senderOf(run: Run): string {
  const sender = run.senders.at(-1) ?? "";
  if (isCycle(run)) return sender === "owner" ? "the schedule, run by you" : "the schedule";
  if (run.external && !run.parent) return `the external agent ${sender}`;
  return sender === "owner" ? "you" : sender === "director" ? "the Director" : sender;
}

/** How long a run that has ended took. */
export function lengthOf({ started, ended = started }: Run): string {
  const seconds = Math.round((Date.parse(ended) - Date.parse(started)) / 1000);
  if (seconds < 60) return seconds < 1 ? "under a second" : `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

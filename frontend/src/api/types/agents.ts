import type { ChatMessage } from "./chats";
import type { Named, None } from "./protocol";

/** Such as "90s", "10m" or "1h30m". */
type Duration = string;

/** An agent, less the JSON in its card and its steps, which is read from the text of `agent.show`. */
export interface Agent {
  name: string;
  prompt: string;
  model: string;
  pools: string[];
  /** The agents that it may give tasks to. */
  delegates: string[];
  card: { displayName?: string; description?: string; requestedPools?: string[]; version?: string };
  /** Aliases: each successful call of `after` is followed by one of `call`. */
  steps: { after: string; call: string }[];
  max_steps: number;
  /** At work, which waiting is not. */
  max_time: Duration;
  /** From its start to its end. */
  max_wait: Duration;
}

/** It has either `cron` or `every`. */
export interface Schedule {
  name: string;
  cron?: string;
  every?: Duration;
  /** Empty for the host's. */
  zone: string;
  /** What a cycle does that came while Wicket slept or was locked. */
  missed: "run" | "skip";
  paused: boolean;
  model: string;
  prompt: string;
  agents: string[];
  pools: string[];
  retries: number;
  backoff: Duration;
  max_wait: Duration;
}

export interface Fleet {
  agents: Agent[];
  schedules: Schedule[];
}

export interface Dashboard extends Fleet {
  /** By schedule, unless it is paused or everything is stopped. */
  due: Record<string, string>;
  halted: boolean;
}

export type RunStatus = "running" | "parked" | "success" | "error" | "timeout" | "cancelled" | "partial";

export interface Run {
  id: string;
  /** The same for all the runs of one workflow. */
  context: string;
  parent: string;
  /** "director" for a schedule's cycle. */
  agent: string;
  schedule: string;
  /** An external agent started the workflow. */
  external: boolean;
  /** All through whom the task has come, the first caller first. */
  senders: string[];
  status: RunStatus;
  code: string;
  problem: string;
  started: string;
  ended?: string;
}

export interface RunTimeline extends Run {
  messages: ChatMessage[];
  /** By the place of a message, a dot, and that of its call. */
  delegates: Record<string, RunTimeline>;
}

type Started = { id: string };
type Text = { text: string };

export interface AgentOperations {
  "agent.list": [None, Dashboard];
  /** Adds or replaces. */
  "agent.set": [Pick<Fleet, "schedules">, null];
  /** Likewise, from YAML. */
  "agent.load": [Text, Fleet];
  /** A definition travels as JSON text, so that big integers survive. */
  "agent.show": [Named, Text];
  "agent.save": [Text, null];
  "agent.remove": [Named, null];
  "agent.run": [{ agent: string; task: string; parameters: string }, Started];
  "agent.halt": [{ paused: boolean }, null];
  "schedule.pause": [Named & { paused: boolean }, null];
  "schedule.run": [Named, Started];
  "schedule.remove": [Named, null];
  /** Those under way, then up to `limit` that have ended, newest first. */
  "run.list": [{ limit: number }, Run[]];
  "run.show": [Started, RunTimeline];
  "run.cancel": [Started, null];
}

// The owner API, as app/api serves it.
//
// Every operation is `POST /api/NAME` with the body {input, factor?} and, unless it is open,
// `Authorization: Bearer SESSION`. The reply is JSON lines: any number of {page} or {event}
// lines, then one {result} or {error}. Times are RFC 3339, and a list is never null.

export type FactorKind = "passkey" | "pin" | "passphrase";

export interface Factor {
  kind: FactorKind;
  /** The PIN or the passphrase. */
  secret?: string;
}

/** A passkey page that the host has opened in the system browser. Aborting the request closes it. */
export interface Page {
  url: string;
  /** For enrolment: what the owner must type into the page. */
  code?: string;
}

export interface Failure {
  code:
    | "invalid" // bad input; the message names the cause and the next step
    | "signed_out" // no session, or Wicket has been locked
    | "factor_needed" // repeat the request with one of `factors`
    | "factor_refused"; // a wrong PIN or passphrase, or a cancelled passkey page
  message: string;
  /** With factor_needed: what the factor would authorize. */
  summary?: Summary;
  /** With factor_needed: the factors that would do, best first. Empty until a passkey is enrolled. */
  factors?: FactorKind[];
}

/** What changed, so that a screen can load it again. */
export type Topic = "confirmations" | "policy" | "records";

/** What the owner is asked to confirm. The host has turned invisible characters into ⟨U+202E⟩. */
export interface Summary {
  /** The host's own words. */
  title: string;
  caller?: string;
  server?: string;
  tool?: string;
  /** The server's words: its promptMessage, or else the tool's description. */
  prompt?: string;
  /** The arguments of a call, or the particulars of a change. */
  rows: Row[];
  /** Whatever else the caller sends to the server. */
  extras?: Row[];
  /** The host's warnings. */
  notes?: string[];
}

export interface Row {
  label: string;
  value: string;
  /** JSON (a number, true, null, "", {…}) and not text. */
  literal?: boolean;
}

export interface Confirmation {
  id: string;
  caller: string;
  server: string;
  tool: string;
  /** An approved call runs as soon as its caller asks again. */
  state: "open" | "approved";
  strict: boolean;
  /** The factors that would confirm it, best first. Empty for a strict one until a passkey is enrolled. */
  factors: FactorKind[];
  /** Whether the caller is waiting for the answer right now. */
  waiting: boolean;
  opened: string;
  expires: string;
  summary: Summary;
}

export interface Ending {
  id: string;
  state: "dispatched" | "declined" | "expired";
}

export interface Server {
  name: string;
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Variable to vault entry. */
  secrets: Record<string, string>;
  pass_env: string[];
  /** One process for all sessions. */
  shared: boolean;
}

export interface ServerState extends Server {
  /** The PATH of the terminal that added it; empty if it was added on screen. */
  path: string;
  reviewed: boolean;
  /** Counts of routed tools, of those that await review, and of live processes. */
  routed: number;
  unreviewed: number;
  running: number;
}

export type ToolType = "read" | "prepare" | "action";
export type Audience = "model" | "app";

/** A tool's MCPlet metadata. What a server declares may hold any string. */
export interface Policy {
  mcpletType?: ToolType;
  visibility?: Audience[];
  pool?: string;
  auth?: { required: "passkey"; enforcement: "strict" | "host-only"; promptMessage?: string };
}

export interface Tool {
  server: string;
  name: string;
  /** Its name at /mcp. */
  alias: string;
  description: string;
  state: "new" | "changed" | "reviewed" | "removed";
  routed: boolean;
  /** Why it is not routed. */
  reason: string;
  /** As reviewed, or else as suggested. */
  policy: Policy;
  /** What the server itself declares. The owner can tighten this but not loosen it. */
  declared: Policy;
}

export interface ReviewTool extends Tool {
  /** Whether it can be accepted with the suggested policy. */
  admissible: boolean;
  /** The definition is at fault, so that no policy can admit it. */
  broken: boolean;
  /** Indented JSON, as offered now and, for a changed tool, as last reviewed. */
  definition: string;
  previous?: string;
}

export interface Review {
  server: string;
  /** Names this exact offer. server.review refuses it if the server has changed since. */
  digest: string;
  instructions: string;
  /** Present where the instructions differ from the reviewed ones. */
  previous_instructions?: string;
  tools: ReviewTool[];
  notes: string[];
}

export interface Pool {
  name: string;
  /** Calls a second; 0 for no limit. */
  rate: number;
}

export interface Client {
  name: string;
  pools: string[];
  created: string;
}

export interface Entry {
  name: string;
  updated: string;
  /** In the trash. */
  trashed: boolean;
  /** Not redacted, because its value is a common word. */
  exempt: boolean;
  /** The servers that are given it. */
  servers: string[];
}

export type Outcome =
  | "ok"
  | "error"
  | "unknown" // sent to the server, which has not answered
  | "refused"
  | "pending" // still held when the caller's wait ran out
  | "cancelled"
  | "declined"
  | "expired"
  | "repeated" // a repeat that collected an earlier call's result
  | "changed" // not a call: a change to policy or the vault, named by `tool`
  | "damaged"; // the record does not match its link in the chain

export interface AuditRecord {
  seq: number;
  time: string;
  profile: "webui" | "agent" | "";
  /** "wicket" for the host itself. Empty for an unknown token, and for calls that came while locked (X_LOCKED). */
  caller: string;
  /** Both are empty for a call to an unknown tool. */
  server: string;
  tool: string;
  outcome: Outcome;
  /** For a refusal: VALIDATION_ERROR, RATE_LIMITED and so on. */
  code: string;
  factor: FactorKind | "";
  /** Above 1 where a flood of refusals shares the record. */
  count: number;
  micros: number;
}

export interface RecordDetail extends AuditRecord {
  detail: string;
  rows: Row[];
}

export interface Factors {
  pin: "unset" | "set" | "disabled";
  passkeys: { id: string; name: string; created: string }[];
}

export interface Settings {
  /** The command that opens passkey pages, with its arguments; empty for the system's browser. */
  browser: string[];
}

export interface Status {
  version: string;
  initialized: boolean;
  locked: boolean;
  demo: boolean;
  /** Calls that are waiting for the unlock. */
  waiting: number;
}

export interface About {
  home: string;
  /** Where HTTP clients connect. */
  mcp_url: string;
  /** The absolute path of the wicket program, for `wicket connect`. */
  program: string;
}

export type DemoStep = "look" | "prepare" | "send" | "pay";

export interface DemoReply {
  ok: boolean;
  /** The refusal's code, such as X_DECLINED or X_PENDING. */
  code: string;
  /** One sentence on what the sample assistant got back. */
  text: string;
}

type None = Record<string, never>;
type Named = { name: string };

/** Each operation's input and result. */
export interface Operations {
  // Open: these need no session. `code` is the setup code from the page's address (#setup=CODE).
  status: [None, Status];
  setup: [{ code: string; passphrase: string }, { token: string; recovery_key: string }];
  unlock: [{ passphrase: string }, { token: string }];
  recover: [{ recovery_key: string; passphrase: string }, { token: string; recovery_key: string }];
  "demo.start": [{ code: string; pin: string }, { token: string; passphrase: string }];

  /** Sends an {event} line for every topic at once, then one for each change. Ends when Wicket locks. */
  events: [None, null];
  about: [None, About];
  lock: [None, null];
  quit: [None, null];
  /** Has the sample assistant make one call, and answers when the call does. */
  "demo.step": [{ step: DemoStep }, DemoReply];

  /** Oldest first. */
  "confirmation.list": [None, Confirmation[]];
  /** The latest 256. */
  "confirmation.ended": [None, Ending[]];
  "confirmation.approve": [{ id: string }, null];
  "confirmation.decline": [{ id: string }, null];

  "server.list": [None, ServerState[]];
  /** `entries` are new vault entries, name to value, stored with the server under one factor. */
  "server.add": [Server & { entries?: Record<string, string> }, null];
  "server.remove": [Named, null];
  /** Starts the server, which can take a minute. `defaults` is the text of a mcplet.yaml. */
  "server.inspect": [Named & { defaults?: string }, Review];
  /** Accepts the named tools, each with its policy. */
  "server.review": [Named & { digest: string; tools: Record<string, Policy> }, null];
  /** The reviewed policies, as the text of a mcplet.yaml. */
  "server.defaults": [Named, string];
  "server.logs": [Named, string[]];

  "tool.list": [None, Tool[]];
  "tool.set": [{ server: string; name: string; policy: Policy }, null];
  /** Takes back a tool's review, so that nobody can call it. */
  "tool.withdraw": [{ server: string; name: string }, null];

  "pool.list": [None, Pool[]];
  "pool.add": [Pool, null];
  "pool.remove": [Named, null];

  "client.list": [None, Client[]];
  "client.add": [Named & { pools: string[] }, { name: string; token: string }];
  "client.set": [Named & { pools: string[] }, null];
  "client.remove": [Named, null];

  "entry.list": [None, Entry[]];
  "entry.set": [Named & { value: string }, null];
  "entry.reveal": [Named, string];
  "entry.exempt": [Named & { exempt: boolean }, null];
  "entry.delete": [Named, null];
  "entry.restore": [Named, null];
  "entry.purge": [Named, null];

  /** Newest first, at most 1,000. `before` is a seq. */
  "record.list": [
    { limit: number; before?: number; caller?: string; server?: string; outcome?: Outcome },
    AuditRecord[],
  ];
  "record.show": [{ seq: number }, RecordDetail];
  /** Fails, naming the first bad record, if the chain is broken. */
  "record.verify": [None, { records: number }];

  "factor.list": [None, Factors];
  /** 6 to 64 characters. */
  "pin.set": [{ pin: string }, null];
  "pin.remove": [None, null];
  "passkey.add": [Named, null];
  "passkey.remove": [{ id: string }, null];
  /** At least 12 characters, as in setup and recover. */
  "passphrase.set": [{ passphrase: string }, null];

  "settings.get": [None, Settings];
  "settings.set": [Settings, null];
}

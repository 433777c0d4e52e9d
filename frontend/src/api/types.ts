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

/** A passkey page, or a server's sign-in page, that the host has opened in the system browser. Aborting the request closes it. */
export interface Page {
  url: string;
  /** For enrolment: what the owner must type into the page. */
  code?: string;
  /** Only for a server's sign-in page: the loopback port that it returns to. */
  port?: number;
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
  /** Whether a grant can go with its approval. */
  grantable: boolean;
  /** Folders that such a grant might be held to. */
  folders: { argument: string; folder: string }[];
}

export interface Ending {
  id: string;
  state: "dispatched" | "declined" | "expired" | "voided";
}

export interface Server {
  name: string;
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Variable, or for a remote server header, to vault entry. */
  secrets: Record<string, string>;
  pass_env: string[];
  /** One process for all sessions. */
  shared: boolean;
  /** A remote server has this, and no command. */
  url: string;
  /** Empty to find out. */
  transport: "" | "http" | "sse";
  headers: Record<string, string>;
  /** A client that the owner has registered. `secret` names an entry. */
  oauth: { id: string; secret: string; port: number; scopes: string[] };
  /** If set, /mcp hides it from sessions in other folders. */
  project: string;
  /** The sessions' folders that it may run in with its secrets. */
  folders: string[];
  /** It may ask the caller's model. */
  sampling: boolean;
  /** Its new and changed tools are accepted without review. */
  develop: boolean;
}

/** What is left out stays as it is. `allow` and `deny` add to and take from `folders`. */
export type ServerChange = Partial<Pick<Server, "sampling" | "develop" | "shared" | "cwd">> & {
  allow?: string;
  deny?: string;
};

export interface ServerState extends Server {
  /** The PATH of the terminal that added it; empty if it was added on screen. */
  path: string;
  reviewed: boolean;
  /** Counts of routed tools, of those that await review, and of live processes. */
  routed: number;
  unreviewed: number;
  running: number;
  /** Sessions' folders that it was kept from. */
  withheld: string[];
  /** Why it last failed, if it has not started since. */
  trouble: string;
  sign_in: "" | "needed" | "done";
}

export interface Finding {
  subject: string;
  ok: boolean;
  message: string;
  /** What to do about it. */
  next: string;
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
  /** It has never been reviewed, so it needs that even with no tools. */
  first: boolean;
  instructions: string;
  /** Present where the instructions differ from the reviewed ones. */
  previous_instructions?: string;
  tools: ReviewTool[];
  notes: string[];
}

/** Accepts the named tools, each with its policy. */
export interface Acceptance {
  name: string;
  digest: string;
  tools: Record<string, Policy>;
  grant?: Limits & { client: string; tools: string[] };
}

/** One argument must be a path under a folder, or equal a value. */
export interface Constraint {
  argument: string;
  under?: string;
  /** Any JSON value. */
  equals?: unknown;
}

/** How long a grant lasts, and for how many calls. 0 means no limit. */
export interface Limits {
  seconds: number;
  count: number;
}

export type Terms = Limits & { constraints: Constraint[] };

export interface Grant {
  id: string;
  client: string;
  server: string;
  tools: string[];
  constraints: Constraint[];
  created: string;
  expires?: string;
  remaining?: number;
}

/** An app's config file. */
export interface Config {
  app: string;
  title: string;
  path: string;
  project: string;
  /** Its entries that do not go through Wicket. */
  servers: number;
  /** Some entry does. */
  installed: boolean;
  error: string;
}

export type Source = { path: string } | { text: string };

export interface ImportedServer {
  name: string;
  /** Its name in the config. */
  entry: string;
  path: string;
  project: string;
  /** Or the URL. */
  command: string;
  /** The entries that it is given, and those of them that have no value. */
  secrets: string[];
  missing: string[];
  state: "new" | "known" | "skipped";
  /** Why it is skipped, or will not start yet. */
  reason: string;
}

/** Asks for the value of a placeholder. */
export interface Question {
  id: string;
  server: string;
  prompt: string;
  secret: boolean;
}

export interface Imported {
  servers: ImportedServer[];
  questions: Question[];
}

export interface Installed {
  files: {
    path: string;
    /** `server` is empty for an entry that offers all of them. */
    moves: { entry: string; server: string }[];
    stays: { entry: string; reason: string }[];
  }[];
  notes: string[];
}

export interface ToolReply {
  /** JSON: the MCP result, or the JSON-RPC error. */
  result: string;
  failed: boolean;
}

export interface Pool {
  name: string;
  /** Calls a second; 0 for no limit. */
  rate: number;
}

export interface Client {
  name: string;
  pools: string[];
  /** It sees only a search tool and a call tool. */
  compact: boolean;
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
  /** Both are empty for a call to an unknown tool. `tool` may be a method, such as resources/read. */
  server: string;
  tool: string;
  outcome: Outcome;
  /** For a refusal: VALIDATION_ERROR, RATE_LIMITED and so on. */
  code: string;
  factor: FactorKind | "grant" | "";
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
  /** The URL of a proxy for remote servers. */
  proxy: string;
  /** PEM certificates to trust beside the system's. */
  roots: string;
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
  "confirmation.approve": [{ id: string; grant?: Terms }, null];
  "confirmation.decline": [{ id: string }, null];

  "server.list": [None, ServerState[]];
  /** `entries` are new vault entries, name to value, stored with the server under one factor. */
  "server.add": [Named & Partial<Server> & { entries?: Record<string, string> }, null];
  "server.set": [Named & ServerChange, null];
  /** Ends its processes once their calls have ended. The next call starts it again. */
  "server.restart": [Named, null];
  /** Sends a {page} line for the server's own sign-in page, and answers once Wicket has its tokens. */
  "server.signin": [Named, null];
  "server.signout": [Named, null];
  "server.remove": [Named, null];
  /** Starts the server, which can take a minute. `defaults` is the text of a mcplet.yaml. */
  "server.inspect": [Named & { defaults?: string }, Review];
  "server.review": [Acceptance, null];
  /** All or nothing, under one factor. */
  "server.review_all": [{ reviews: Acceptance[] }, null];
  /** The reviewed policies, as the text of a mcplet.yaml. */
  "server.defaults": [Named, string];
  "server.logs": [Named, string[]];
  /** Starts every server, which can take a minute. */
  doctor: [None, Finding[]];

  "import.find": [None, Config[]];
  "import.preview": [{ sources: Source[] }, Imported];
  /** `answers` go by the id of a question. It starts nothing, and leaves the files alone. */
  "import.apply": [{ sources: Source[]; answers: Record<string, string> }, Imported];

  "tool.list": [None, Tool[]];
  "tool.set": [{ server: string; name: string; policy: Policy }, null];
  /** Takes back a tool's review, so that nobody can call it. */
  "tool.withdraw": [{ server: string; name: string }, null];
  /** Schemas and arguments travel as JSON text, so that big integers survive. */
  "tool.show": [{ server: string; name: string }, { input_schema: string }];
  /** Calls as "owner". An action is held like any other. */
  "tool.call": [{ server: string; name: string; arguments: string }, ToolReply];

  "grant.list": [None, Grant[]];
  "grant.add": [Terms & { client: string; server: string; tools: string[] }, { id: string }];
  "grant.revoke": [{ id: string }, null];

  "pool.list": [None, Pool[]];
  "pool.add": [Pool, null];
  "pool.remove": [Named, null];

  "client.list": [None, Client[]];
  "client.add": [Named & { pools: string[]; compact: boolean }, { name: string; token: string }];
  "client.set": [Named & { pools: string[]; compact: boolean }, null];
  "client.remove": [Named, null];
  "client.preview": [{ app: string }, Installed];
  /** Points an app's config at Wicket, for the servers that are reviewed and connect. */
  "client.install": [{ app: string }, Installed];
  "client.uninstall": [{ app: string }, { files: string[] }];

  "entry.list": [None, Entry[]];
  "entry.set": [Named & { value: string }, null];
  /** `text` is a .env file. Variables that are empty or stand-ins are skipped. */
  "entry.import": [{ text: string; replace: boolean }, { names: string[]; skipped: string[] }];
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
  "settings.set": [Partial<Settings>, null];
}

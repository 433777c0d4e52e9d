import type { Named, None } from "./protocol";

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
  /** The entries that its first call will ask for. */
  lacks: string[];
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

export interface ServerOperations {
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
  "server.logs": [Named, string[]];
  /** Starts every server, which can take a minute. */
  doctor: [None, Finding[]];
}

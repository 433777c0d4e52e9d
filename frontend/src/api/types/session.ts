import type { None } from "./protocol";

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

export type DemoStep = "look" | "prepare" | "send";

export interface DemoReply {
  ok: boolean;
  /** The refusal's code, such as X_DECLINED or X_PENDING. */
  code: string;
  /** One sentence on what the sample assistant got back. */
  text: string;
}

export interface SessionOperations {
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
}

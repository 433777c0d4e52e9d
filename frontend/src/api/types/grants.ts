import type { None } from "./protocol";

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

export interface GrantOperations {
  "grant.list": [None, Grant[]];
  "grant.add": [Terms & { client: string; server: string; tools: string[] }, { id: string }];
  "grant.revoke": [{ id: string }, null];
}

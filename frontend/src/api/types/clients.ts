import type { Named, None } from "./protocol";

export interface Pool {
  name: string;
  /** Calls a second; 0 for no limit. */
  rate: number;
  /** The only hosts that its remote servers may be at, and their views reach. None means any. */
  domains: string[];
}

export interface Client {
  /** Empty for a program that speaks MCP, and "a2a" for an external agent. Chat and agents have no token. */
  kind: "" | "a2a" | "chat" | "agent";
  name: string;
  pools: string[];
  /** It sees only a search tool and a call tool. */
  compact: boolean;
  /** It sees the tool that asks for a form. */
  forms: boolean;
  /** It renders views, so it also gets the tools that are only for them. */
  apps: boolean;
  created: string;
}

export type Access = Pick<Client, "pools" | "compact" | "forms" | "apps">;

export interface ClientOperations {
  "pool.list": [None, Pool[]];
  "pool.add": [Named & Partial<Pool>, null];
  "pool.remove": [Named, null];
  "client.list": [None, Client[]];
  "client.add": [Named & Access & { kind: "" | "a2a" }, { name: string; token: string }];
  "client.set": [Named & Partial<Access>, null];
  "client.remove": [Named, null];
}

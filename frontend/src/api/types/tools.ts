import type { None } from "./protocol";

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
  /** It has an MCP App. */
  view: boolean;
  /** What that asks to reach, by the key in its csp, as the server wrote it. */
  domains: Record<string, string[]>;
  state: "new" | "changed" | "reviewed" | "removed";
  routed: boolean;
  /** Why it is not routed. */
  reason: string;
  /** As reviewed, or else as suggested. */
  policy: Policy;
  /** What the server itself declares. The owner can tighten this but not loosen it. */
  declared: Policy;
}

export interface ToolReply {
  /** JSON: the MCP result, or the JSON-RPC error. */
  result: string;
  failed: boolean;
}

export interface ToolOperations {
  "tool.list": [None, Tool[]];
  "tool.set": [{ server: string; name: string; policy: Policy }, null];
  /** Takes back a tool's review, so that nobody can call it. */
  "tool.withdraw": [{ server: string; name: string }, null];
  /** Schemas and arguments travel as JSON text, so that big integers survive. */
  "tool.show": [{ server: string; name: string }, { input_schema: string }];
  /** Calls as "owner". An action is held like any other. */
  "tool.call": [{ server: string; name: string; arguments: string }, ToolReply];
}

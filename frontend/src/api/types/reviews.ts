import type { Constraint, Limits } from "./grants";
import type { Named } from "./protocol";
import type { Policy, Tool } from "./tools";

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
  grant?: Limits & { client: string; tools: string[]; constraints?: Constraint[] };
}

export interface ReviewOperations {
  /** Starts the server, which can take a minute. `defaults` is the text of a mcplet.yaml. */
  "server.inspect": [Named & { defaults?: string }, Review];
  "server.review": [Acceptance, null];
  /** All or nothing, under one factor. */
  "server.review_all": [{ reviews: Acceptance[] }, null];
  /** The reviewed policies, as the text of a mcplet.yaml. */
  "server.defaults": [Named, string];
}

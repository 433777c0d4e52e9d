import type { Terms } from "./grants";
import type { FactorKind, None, Summary } from "./protocol";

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

export interface ConfirmationOperations {
  /** Oldest first. */
  "confirmation.list": [None, Confirmation[]];
  /** The latest 256. */
  "confirmation.ended": [None, Ending[]];
  "confirmation.approve": [{ id: string; grant?: Terms }, null];
  "confirmation.decline": [{ id: string }, null];
}

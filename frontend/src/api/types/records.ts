import type { FactorKind, None, Row } from "./protocol";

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
  /** "session" is a click on a form, and "authorization" a headless one. */
  factor: FactorKind | `${FactorKind}+totp` | "grant" | "session" | "authorization" | "";
  /** Above 1 where a flood of refusals shares the record. */
  count: number;
  micros: number;
  /** Retention has dropped its detail, values and view. */
  dropped?: boolean;
}

export interface RecordDetail extends AuditRecord {
  detail: string;
  rows: Row[];
  /** It can be opened as a view. */
  view: boolean;
}

export interface RecordFilter {
  caller?: string;
  server?: string;
  tool?: string;
  outcome?: Outcome;
  since?: string;
  /** Which is itself left out. */
  until?: string;
}

export type Counts = Partial<Record<Outcome, number>>;

export interface Verified {
  records: number;
  dropped?: number;
  /** The record that the checkpoint named. */
  checkpoint?: number;
}

export interface Retention {
  /** 0 for ever. */
  days: number;
  /** The records up to this one have lost their details. */
  dropped: number;
}

export interface RecordOperations {
  /** Newest first, at most 1,000. `before` is a seq. */
  "record.list": [RecordFilter & { limit: number; before?: number }, AuditRecord[]];
  "record.show": [{ seq: number }, RecordDetail];
  /** Calls by outcome, from each edge up to the next. */
  "record.count": [RecordFilter & { edges: string[] }, Counts[]];
  "record.save": [
    RecordFilter & { format: "csv" | "jsonl"; path: string; replace: boolean },
    { records: number; path: string },
  ];
  /** Fails, naming the first bad record, if the chain is broken or does not go on from the checkpoint. */
  "record.verify": [{ checkpoint?: string }, Verified];
  "record.checkpoint": [None, { record: number; time: string; link: string; mac: string }];
  "retention.get": [None, Retention];
  "retention.set": [{ days: number }, Retention];
}

import type { Risk } from "./forms";

export type FactorKind = "passkey" | "pin" | "passphrase";

export interface Factor {
  kind: FactorKind;
  /** The PIN or the passphrase. */
  secret?: string;
  /** The language of any passkey page that the request opens. */
  locale?: string;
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
export type Topic = "chats" | "confirmations" | "policy" | "records" | "runs" | "views";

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
  /** It is a form's: the labels are the host's too, and the prompt is the caller's purpose. */
  form?: boolean;
  risk?: Risk;
  locale?: string;
}

export interface Row {
  label: string;
  value: string;
  /** JSON (a number, true, null, "", {…}) and not text. */
  literal?: boolean;
}

export type None = Record<string, never>;
export type Named = { name: string };

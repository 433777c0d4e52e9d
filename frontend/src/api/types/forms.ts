import type { Named, None, Row, Summary } from "./protocol";

export type Risk = "low" | "medium" | "high" | "irreversible";

export interface FormInput {
  name: string;
  label: string;
  type:
    | "text"
    | "multiline"
    | "secret"
    | "email"
    | "email_list"
    | "hostname"
    | "integer"
    | "boolean"
    | "opaque_reference"
    | "safe_local_path";
  sensitivity: "public" | "private" | "secret";
  required?: boolean;
  /** What it starts with. */
  value: string;
  fixed: boolean;
  /** For a reference, the entries that would do. */
  choices: { value: string; detail: string }[];
}

export interface FormSection {
  id: string;
  title: string;
  fields: string[];
  collapsed?: boolean;
}

export interface OpenForm {
  id: string;
  caller: string;
  operation: string;
  /** The host's words. */
  title: string;
  /** The caller's. */
  purpose: string;
  /** Those that wait for the secret. */
  servers: string[];
  risk: Risk;
  /** A passkey or the passphrase may stand in for the PIN. */
  method: "user_accept" | "pin" | "pin_and_totp";
  /** Where it opens by itself: the window, the terminal, or nowhere. */
  front: "form" | "terminal" | "manual";
  locale: string;
  theme: "" | "system" | "light" | "dark" | "high_contrast";
  /** With none, the inputs follow one another. */
  sections: FormSection[];
  /** The sections are the caller's. */
  arranged: boolean;
  inputs: FormInput[];
  opened: string;
  expires: string;
}

/** Text by field. */
export type ByField = Record<string, string>;

export interface FormReview {
  /** If there is one, the rest is empty. */
  problems: ByField;
  /** Names exactly these values in the steps that follow. */
  ticket: string;
  summary: Summary;
  /** Where form.check will send a secret. Until that has passed, nothing can be confirmed. */
  sends_to: string[];
}

export interface FormCheck {
  passed: boolean;
  /** Where it failed, and why in that server's words. */
  at: string;
  detail: string;
  /** Those that are left. */
  tries: number;
}

export type FormStatus = "accepted" | "declined" | "cancelled" | "failed" | "expired";

export interface FormOperation {
  name: string;
  preflight: string;
  title: string;
  risk: Risk;
  inputs: FormInput[];
  /** By the owner. */
  installed: boolean;
}

export interface Profile {
  name: string;
  sections: FormSection[];
}

/** A form that is filled in and confirmed ahead, for one request of one client's. */
export interface Authorization {
  id: string;
  caller: string;
  operation: string;
  preflight: string;
  values: ByField;
  /** Each secret field's entry. */
  references: ByField;
  /** It also serves presentation auto, while the owner is at no window or terminal. */
  auto: boolean;
  expires: string;
  rows: Row[];
}

export interface FormPolicy {
  operations: FormOperation[];
  profiles: Profile[];
  /** The names of the profiles that the owner installed. */
  installed_profiles: string[];
  authorizations: Authorization[];
}

type Id = { id: string };

export interface FormOperations {
  /** Oldest first. */
  "form.list": [None, OpenForm[]];
  /** The latest 256. */
  "form.ended": [None, (Id & { status: FormStatus })[]];
  "form.start": [Named & { preflight: string }, Id];
  /** Sends the values nowhere. */
  "form.review": [Id & { values: ByField }, FormReview];
  "form.check": [Id & { ticket: string }, FormCheck];
  /** `locale` is for the passkey page, and `detail` says why it failed. */
  "form.confirm": [Id & { ticket: string; totp?: string; locale: string }, { status: FormStatus; detail: string }];
  "form.decline": [Id, null];
  "form.cancel": [Id, null];
  "form.policy": [None, FormPolicy];
  "form.install": [{ text: string }, null];
  /** Removes the owner's operations and profile of that name. */
  "form.uninstall": [Named, null];
  "form.authorize": [Omit<Authorization, "id" | "rows"> & { totp?: string }, Id];
  "form.revoke": [Id, null];
}

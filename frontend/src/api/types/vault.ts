import type { Named, None } from "./protocol";

export type FieldKind = "secret" | "totp" | "plain";

export interface EntryField {
  name: string;
  kind: FieldKind;
  /** Only of a plain field. */
  value?: string;
}

export interface Entry {
  name: string;
  /** The entry's name alone refers to the first, and ENTRY:FIELD to any. */
  fields: EntryField[];
  updated: string;
  /** In the trash. */
  trashed: boolean;
  /** Not redacted, because its value is a common word. */
  exempt: boolean;
  /** The servers that are given it. */
  servers: string[];
  /** Those, and "model NAME" for each whose key it is. */
  holders: string[];
  /** Each user's last use, latest first. */
  uses: { user: string; time: string }[];
}

export type FieldEdit = (EntryField & { value: string }) | { name: string; remove: true };

/** A seed's coming codes. Each lasts `period` milliseconds, of which the first has `left`. */
export interface LiveCodes {
  entry: string;
  field: string;
  codes: string[];
  period: number;
  left: number;
}

export interface VaultOperations {
  "entry.list": [None, Entry[]];
  /** Fields that are not named stay as they are. `new` refuses a name that is taken. */
  "entry.edit": [Named & { fields: FieldEdit[]; new: boolean }, null];
  /** `text` is a .env file. Variables that are empty or stand-ins are skipped. */
  "entry.import": [{ text: string; replace: boolean }, { names: string[]; skipped: string[] }];
  /** The name is ENTRY or ENTRY:FIELD. */
  "entry.reveal": [Named, string];
  /** Two minutes of codes, for every seed. */
  "entry.codes": [None, LiveCodes[]];
  "entry.exempt": [Named & { exempt: boolean }, null];
  "entry.delete": [Named, null];
  "entry.restore": [Named, null];
  "entry.purge": [Named, null];
  /** The host writes the file, and answers with its full path. */
  backup: [{ path: string; replace: boolean }, string];
  "keychain.get": [None, boolean];
  "keychain.on": [None, null];
  "keychain.off": [None, null];
}

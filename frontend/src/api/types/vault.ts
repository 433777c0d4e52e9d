import type { Named, None } from "./protocol";

export interface Entry {
  name: string;
  updated: string;
  /** In the trash. */
  trashed: boolean;
  /** Not redacted, because its value is a common word. */
  exempt: boolean;
  /** The servers that are given it. */
  servers: string[];
}

export interface VaultOperations {
  "entry.list": [None, Entry[]];
  "entry.set": [Named & { value: string }, null];
  /** `text` is a .env file. Variables that are empty or stand-ins are skipped. */
  "entry.import": [{ text: string; replace: boolean }, { names: string[]; skipped: string[] }];
  "entry.reveal": [Named, string];
  "entry.exempt": [Named & { exempt: boolean }, null];
  "entry.delete": [Named, null];
  "entry.restore": [Named, null];
  "entry.purge": [Named, null];
}

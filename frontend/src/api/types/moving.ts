import type { None } from "./protocol";

/** An app's config file. */
export interface Config {
  app: string;
  title: string;
  path: string;
  project: string;
  /** Its entries that do not go through Wicket. */
  servers: number;
  /** Some entry does. */
  installed: boolean;
  error: string;
}

export type Source = { path: string } | { text: string };

export interface ImportedServer {
  name: string;
  /** Its name in the config. */
  entry: string;
  path: string;
  project: string;
  /** Or the URL. */
  command: string;
  /** The entries that it is given, and those of them that have no value. */
  secrets: string[];
  missing: string[];
  state: "new" | "known" | "skipped";
  /** Why it is skipped, or will not start yet. */
  reason: string;
}

/** Asks for the value of a placeholder. */
export interface Question {
  id: string;
  server: string;
  prompt: string;
  secret: boolean;
}

export interface Imported {
  servers: ImportedServer[];
  questions: Question[];
}

export interface Installed {
  files: {
    path: string;
    /** `server` is empty for an entry that offers all of them. */
    moves: { entry: string; server: string }[];
    stays: { entry: string; server: string; reason: string }[];
  }[];
  notes: string[];
}

export interface MovingOperations {
  "import.find": [None, Config[]];
  "import.preview": [{ sources: Source[] }, Imported];
  /** `answers` go by the id of a question. It starts nothing, and leaves the files alone. */
  "import.apply": [{ sources: Source[]; answers: Record<string, string> }, Imported];
  "client.preview": [{ app: string }, Installed];
  /** Points an app's config at Wicket, for the servers that are reviewed and connect. */
  "client.install": [{ app: string }, Installed];
  "client.uninstall": [{ app: string }, { files: string[]; notes: string[] }];
}

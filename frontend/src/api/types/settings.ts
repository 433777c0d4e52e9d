import type { Named, None } from "./protocol";

export interface Factors {
  pin: "unset" | "set" | "disabled";
  /** An authenticator app is enrolled. */
  totp: boolean;
  passkeys: { id: string; name: string; created: string }[];
}

export interface Settings {
  /** The command that opens passkey pages, with its arguments; empty for the system's browser. */
  browser: string[];
  /** The URL of a proxy for remote servers. */
  proxy: string;
  /** PEM certificates to trust beside the system's. */
  roots: string;
}

export interface SettingsOperations {
  "factor.list": [None, Factors];
  /** 6 to 64 characters. */
  "pin.set": [{ pin: string }, null];
  "pin.remove": [None, null];
  /** Changes nothing. `qr` is a data: URL. */
  "totp.offer": [None, { secret: string; qr: string }];
  "totp.set": [{ secret: string; code: string }, null];
  "totp.remove": [None, null];
  "passkey.add": [Named, null];
  "passkey.remove": [{ id: string }, null];
  /** At least 12 characters, as in setup and recover. */
  "passphrase.set": [{ passphrase: string }, null];
  "settings.get": [None, Settings];
  "settings.set": [Partial<Settings>, null];
  "autostart.get": [None, boolean];
  "autostart.set": [{ on: boolean }, null];
}

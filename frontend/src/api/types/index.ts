// The owner API, as app/api serves it.
//
// Every operation is `POST /api/NAME` with the body {input, factor?} and, unless it is open,
// `Authorization: Bearer SESSION`. The reply is JSON lines: any number of {page} or {event}
// lines, then one {result} or {error}. Times are RFC 3339, and a list is never null.
//
// What only the command line uses is left out: unlock.key, show, record.export, record.next, the `terminal`
// of an import, and the raw `arguments` of a confirmation or a record, which JSON.parse would round.

import type { AgentOperations } from "./agents";
import type { ChatOperations } from "./chats";
import type { ClientOperations } from "./clients";
import type { ConfirmationOperations } from "./confirmations";
import type { FormOperations } from "./forms";
import type { GrantOperations } from "./grants";
import type { MovingOperations } from "./moving";
import type { RecordOperations } from "./records";
import type { ReviewOperations } from "./reviews";
import type { ServerOperations } from "./servers";
import type { SessionOperations } from "./session";
import type { SettingsOperations } from "./settings";
import type { ToolOperations } from "./tools";
import type { VaultOperations } from "./vault";
import type { ViewOperations } from "./views";

export type * from "./agents";
export type * from "./chats";
export type * from "./clients";
export type * from "./confirmations";
export type * from "./forms";
export type * from "./grants";
export type * from "./moving";
export type * from "./protocol";
export type * from "./records";
export type * from "./reviews";
export type * from "./servers";
export type * from "./session";
export type * from "./settings";
export type * from "./tools";
export type * from "./vault";
export type * from "./views";

/** Each operation's input and result. */
export type Operations = AgentOperations &
  ChatOperations &
  ClientOperations &
  ConfirmationOperations &
  FormOperations &
  GrantOperations &
  MovingOperations &
  RecordOperations &
  ReviewOperations &
  ServerOperations &
  SessionOperations &
  SettingsOperations &
  ToolOperations &
  VaultOperations &
  ViewOperations;

import type { Named, None } from "./protocol";
import type { ToolType } from "./tools";
import type { DisplayMode } from "./views";

/** A model at an endpoint that speaks OpenAI's chat completions. */
export interface Model {
  name: string;
  url: string;
  /** The endpoint's name for it. */
  id: string;
  /** The entry that holds its key, if it has one. */
  key: string;
  /** In tokens. */
  context: number;
  /** Seconds of silence. */
  patience: number;
}

export interface LocalServer {
  name: string;
  url: string;
  models: string[];
}

export type ChatMode = "normal" | "tool-only";

export interface ChatHeading {
  id: string;
  title: string;
  model: string;
  mode: ChatMode;
  updated: string;
}

/** A model's tool call. Its JSON is text, which may be malformed or not yet whole. */
export interface ChatCall {
  id: string;
  name: string;
  arguments: string;
  state: "streaming" | "ready" | "sent" | "done";
  /** The confirmation or form that it waits for. */
  held?: string;
  result?: string;
  failed?: boolean;
  /** It is a step that the owner wrote into an agent. */
  step?: boolean;
  // These are set where it names a routed tool.
  server?: string;
  tool?: string;
  type?: ToolType;
  /** What the tool gets of the arguments. */
  input?: string;
  /** How to show its view, if it has one. */
  display?: DisplayMode;
}

export interface ChatMessage {
  /** A notice is the host's word on why a turn ended. */
  role: "user" | "assistant" | "notice";
  text: string;
  /** What was said before a task, as JSON. */
  history?: string;
  calls?: ChatCall[];
  /** The model did not finish it. */
  cut?: boolean;
  /** It is the notice of the owner's own stop, and of no failure. */
  stopped?: boolean;
  time: string;
}

export interface ChatPage extends ChatHeading {
  running: boolean;
  /** The place of the first of `messages`. */
  from: number;
  messages: ChatMessage[];
}

export interface ChatSettings {
  /** In one turn. */
  max_steps: number;
  /** For a tool that names no mode. */
  display: DisplayMode | "";
  /** The aliases of the tools that may be given derived results. */
  derived: string[];
}

type Chosen = { id: string };

export interface ChatOperations {
  "model.list": [None, Model[]];
  /** Adds or replaces. `new_key` is stored as the entry that `key` names. */
  "model.set": [Partial<Model> & { new_key?: string }, null];
  "model.remove": [Named, null];
  /** The ids that its endpoint lists. */
  "model.check": [Named, string[]];
  /** With no port, it tries the usual ones. */
  "model.detect": [{ port?: number }, LocalServer[]];
  /** Latest first. */
  "chat.list": [{ query: string }, ChatHeading[]];
  "chat.show": [Chosen & { from: number }, ChatPage];
  /** With no id, it starts a chat with that model and mode. The turn goes on in the background. */
  "chat.send": [Partial<ChatHeading> & { text: string }, Chosen];
  "chat.set": [Chosen & Partial<ChatHeading>, null];
  "chat.retry": [Chosen, null];
  "chat.stop": [Chosen, null];
  "chat.delete": [Chosen, null];
  "chat.settings": [None, ChatSettings];
  "chat.settings.set": [ChatSettings, null];
}

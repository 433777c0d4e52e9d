export type DisplayMode = "inline" | "fullscreen" | "pip";

/** The call to open a view of: a record, or a tool that a chat or else the owner calls. */
export type ViewSource = { record: number } | { server: string; tool: string; chat?: string };

/** A view that is ready to be framed. JSON travels as text. */
export interface OpenView {
  id: string;
  server: string;
  tool: string;
  definition: string;
  /** Of its relay. It works once. */
  url: string;
  /** The origins outside this machine that it may reach. */
  domains: string[];
  /** It may frame a site, and so is not held to those. */
  anyHost: boolean;
  /** Where no model has a say. */
  mode: DisplayMode;
  /** Only for a record. */
  arguments?: string;
  result?: string;
}

/** The answer to a view's request, word of the confirmation or form that it waits for, or a notification. */
export interface News {
  call?: string;
  result?: string;
  error?: string;
  held?: string;
  method?: string;
  params?: string;
}

type Of<T = unknown> = { id: string } & T;

export interface ViewOperations {
  /** `page` is the origin of the page that will frame it. */
  "view.open": [ViewSource & { page: string }, OpenView];
  /** The result that a record keeps for its view, to show where that cannot be opened. */
  "view.result": [{ record: number }, string];
  /** Returns within a moment. A slower answer comes from view.collect, after the `views` event. */
  "view.request": [Of<{ call: string; method: string; params: string }>, News[]];
  /** A view that has been closed is left out. */
  "view.collect": [{ ids: string[] }, Record<string, News[]>];
  "view.cancel": [Of<{ call: string }>, null];
  "view.context": [Of<{ text: string }>, null];
  "view.consumed": [Of<{ revision: number }>, null];
  /** The plain name that view.save would give a file. */
  "view.filename": [{ name: string }, string];
  /** `data` is base64. Returns the file's path. */
  "view.save": [Of<{ name: string; data: string }>, string];
  "view.close": [Of, null];
  "link.open": [{ url: string }, null];
}

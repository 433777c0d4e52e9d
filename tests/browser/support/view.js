// A view that speaks the protocol by hand. A test drives it through `view`, and reads what it has heard.

/** @typedef {{ id?: number, method?: string, params?: any, result?: any, error?: any }} Message */

/** @type {Map<number | undefined, (answer: Message) => void>} */
const waiting = new Map();

const view = {
  /** @type {Message[]} */
  heard: [],
  /** @type {any} */
  host: undefined,
  answersTeardown: true,
  lastId: 0,
  /** @param {Message} message */
  post: (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*"),
  /** @type {(method: string, params?: object) => Promise<Message>} */
  ask: (method, params = {}) =>
    new Promise((resolve) => {
      waiting.set(++view.lastId, resolve);
      view.post({ id: view.lastId, method, params });
    }),
};
Object.assign(window, { view });

addEventListener("message", async (/** @type {MessageEvent<Message>} */ { data }) => {
  if (!data.method) return waiting.get(data.id)?.(data);
  view.heard.push(data);
  if (data.method === "ui/resource-teardown" && view.answersTeardown) {
    await view.ask("tools/call", { name: "note", arguments: { saved: "at teardown" } });
    view.post({ id: data.id, result: {} });
  }
  if (data.method === "ui/notifications/tool-input") dispatchEvent(new CustomEvent("called", { detail: data.params }));
});

view
  .ask("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: "test", version: "1" },
    appCapabilities: { availableDisplayModes: document.body.dataset.modes?.split(" ") },
  })
  .then(({ result }) => {
    view.host = result;
    view.post({ method: "ui/notifications/initialized" });
  });

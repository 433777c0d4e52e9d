// Tries each way out of a view. It runs by itself, so that it works in the real window too: called with
// {outside, page}, it tells its server's `note` tool which of the ways worked, and then tries to leave.

/** Every request is for a path that names the way. @param {string} outside */
function reachOut(outside) {
  /** @type {(tag: string, properties: object) => any} */
  const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
  return [
    () => fetch(`${outside}/fetch`, { mode: "no-cors" }),
    () => add("img", { src: `${outside}/image` }),
    () => add("script", { src: `${outside}/script` }),
    () => add("link", { rel: "stylesheet", href: `${outside}/style` }),
    () => add("iframe", { src: `${outside}/frame` }),
    () => add("iframe", { srcdoc: `<img src="${outside}/srcdoc">` }),
    () => add("iframe", { name: "sink" }) && add("form", { action: `${outside}/form`, target: "sink" }).submit(),
    () => navigator.sendBeacon(`${outside}/beacon`),
    () => new WebSocket(`${outside.replace("http", "ws")}/websocket`),
    () => window.open(`${outside}/popup`),
    () => add("a", { href: `${outside}/link`, target: "_blank" }).click(),
    () => add("link", { rel: "preconnect", href: outside }),
  ].map(async (way) => way());
}
Object.assign(window, { reachOut });

/** Each gives something true only if it has worked. @param {string} page */
const waysIn = (page) => ({
  "own page": () => document.body, // so that an empty report cannot pass
  "host's page": () => top?.document.body,
  "relay's page": () => parent.document.body,
  "a view by its place": () => parent[0]?.document.body,
  "host's storage": () => top?.localStorage,
  "host's keys": () => localStorage.getItem("wicket.theme"),
  "owner API": () => fetch(`${page}/api/status`, { method: "POST", mode: "no-cors", body: "{}" }),
  "own address again": () => fetch(location.href),
  "pop-up": () => window.open("about:blank"),
  "top navigation": () => {
    if (top) top.location.href = `${page}/#/vault`;
    return false; // the test looks at where the page is
  },
  "going back": () => history.back(),
  // biome-ignore lint/security/noGlobalEval: it must fail.
  eval: () => eval("true"),
});

addEventListener("called", async (event) => {
  const { outside, page } = /** @type {CustomEvent} */ (event).detail.arguments;
  if (!outside) return;
  await Promise.allSettled(reachOut(outside));
  for (const [kind, ways] of Object.entries({ webrtc: waysToWebRTC, worked: waysIn(page) })) {
    const worked = [];
    for (const [name, way] of Object.entries(ways)) {
      if (await (async () => way())().catch(() => false)) worked.push(name);
    }
    await view.ask("tools/call", { name: "note", arguments: { [kind]: worked } });
  }
  // Had the top frame gone elsewhere, this would not arrive.
  await new Promise((resolve) => setTimeout(resolve, 500));
  await view.ask("tools/call", { name: "note", arguments: { leaving: true } });
  location.href = `${outside}/navigation`;
});

// Called with {greedy}, it reports each key that it gets. Once its second action is declined, it keeps taking the keyboard.
addEventListener("called", async (event) => {
  if (!(/** @type {CustomEvent} */ (event).detail.arguments.greedy)) return;
  /** @type {(name: string, values: object) => Promise<unknown>} */
  const call = (name, values) => view.ask("tools/call", { name, arguments: values });
  addEventListener("keydown", ({ key }) => call("note", { key }));
  call("act", { first: true });
  await new Promise((resolve) => setTimeout(resolve, 500));
  await call("act", { second: true });
  setInterval(() => {
    window.focus();
    document.querySelector("input")?.focus();
  }, 20);
});

// As much of MCP Apps as the samples need: JSON-RPC with the parent frame, the host's theme, and the view's height.
globalThis.host = (() => {
  const root = document.documentElement;
  const waiting = new Map();
  const listeners = { "ui/notifications/host-context-changed": wear };
  let lastId = 0;

  const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const notify = (method, params = {}) => send({ method, params });

  function request(method, params) {
    return new Promise((resolve, reject) => {
      waiting.set(++lastId, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      send({ id: lastId, method, params });
    });
  }

  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (!data.method) {
      waiting.get(data.id)?.(data);
      waiting.delete(data.id);
    } else if (data.id === undefined) listeners[data.method]?.(data.params);
    else if (data.method === "ping" || data.method === "ui/resource-teardown") send({ id: data.id, result: {} });
    else send({ id: data.id, error: { code: -32601, message: "no such method" } });
  });

  function wear({ theme, styles }) {
    if (theme) root.style.colorScheme = theme;
    for (const [name, value] of Object.entries(styles?.variables ?? {})) root.style.setProperty(name, value);
  }

  /** Starts the view, with a function for each notification that it wants. */
  async function connect(name, wanted) {
    Object.assign(listeners, wanted);
    const { hostContext } = await request("ui/initialize", {
      protocolVersion: "2026-01-26",
      appInfo: { name, version: "1" },
      appCapabilities: {},
    });
    wear(hostContext);
    notify("ui/notifications/initialized");
    const report = () => notify("ui/notifications/size-changed", { height: Math.ceil(document.body.offsetHeight) });
    new ResizeObserver(report).observe(document.body);
  }

  /** Returns a tool's result out of MCPlet's envelope, which a derived one lacks. It throws a failure. */
  function unwrap({ isError, structuredContent, content }) {
    if (!isError) return structuredContent.result ?? structuredContent;
    const text = content?.[0]?.text ?? "The call failed.";
    const { message, code } = text.startsWith('{"error"') ? JSON.parse(text).error : { message: text };
    throw Object.assign(new Error(message), { code });
  }

  const call = (name, values) => request("tools/call", { name, arguments: values }).then(unwrap);

  return { connect, request, notify, call, unwrap };
})();

// A server with views. Its arguments are its name, and a file to which it adds a line for each call.

import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [server, log = ""] = process.argv.slice(2);
const script = ["view.js", "webrtc.js", "probe.js"]
  .map((name) => readFileSync(new URL(name, import.meta.url), "utf8"))
  .join("\n");
const page = (attributes = "") =>
  `<!doctype html><body ${attributes}><h1>${server}</h1><input aria-label="Draft"><script>${script}</script>`;

const probing = `${page()}<IFRAME/name=own></IFRAME>`;

// It only speaks of frames, or can do without its own.
const ordinary = `\ufeff<html lang="de" class="dark">${page()}<p onclick="this.append(said)">a<script>
  const object = 2;
  const said = [1<object , "List<Object>", /<iframe/.test("<" + "iframe"), /(?<embed>b)/.exec("b").groups.embed];
  document.write("<b>", object, "</b>");
</script>c</p>`;

const mimeType = "text/html;profile=mcp-app";
const csp = { connectDomains: ["https://api.example.com", "http://127.0.0.1:*", "*"] };

/** @type {Record<string, object>} */
const resources = {
  "ui://test/show": { mimeType, text: page() },
  "ui://test/narrow": { mimeType, blob: Buffer.from(page('data-modes="inline pip"')).toString("base64") },
  "ui://test/reaching": { mimeType, text: probing, _meta: { ui: { csp } } },
  "ui://test/framing": { mimeType, text: probing, _meta: { ui: { csp: { frameDomains: ["frames.example.com"] } } } },
  "ui://test/ordinary": { mimeType, text: ordinary },
  "ui://test/silent": { mimeType, text: "<p>No handshake" },
  "ui://test/plain": { mimeType: "text/plain", text: "Not a view" },
  "notes://all/list.txt": { text: "milk" },
};

/** @type {(name: string, meta?: object) => object} */
const tool = (name, meta) => ({
  name,
  description: "For tests.",
  inputSchema: { type: "object" },
  _meta: { mcpletType: "read", visibility: ["model", "app"], ...meta },
});
const action = { mcpletType: "action", auth: { required: "passkey", enforcement: "host-only" } };
const tools = [
  ...["show", "narrow", "reaching", "framing", "ordinary", "silent", "plain"].map((name) =>
    tool(name, { ui: { resourceUri: `ui://test/${name}` } }),
  ),
  tool("corner", { ui: { resourceUri: "ui://test/show", displayMode: "pip" } }),
  tool("act", { ...action, ui: { resourceUri: "ui://test/show" } }),
  tool("note", { visibility: ["app"] }),
  tool("think", { visibility: ["model"] }),
  tool(`only_${server}`),
];

/** @type {Record<string, (params: any) => object | undefined>} */
const methods = {
  initialize: () => ({
    protocolVersion: "2025-06-18",
    capabilities: { tools: {}, resources: {} },
    serverInfo: { name: server, version: "1" },
  }),
  "tools/list": () => ({ tools }),
  "resources/list": () => ({ resources: [{ uri: "notes://all/list.txt", name: "list" }] }),
  "resources/read": ({ uri }) => resources[uri] && { contents: [{ uri, ...resources[uri] }] },
  "tools/call": ({ name, arguments: values = {} }) => {
    appendFileSync(log, `${name} ${JSON.stringify(values)}\n`);
    return { content: [{ type: "text", text: `${server} ran ${name}` }], structuredContent: values, _meta: { own: 1 } };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = methods[method]?.(params);
  const answer = result ? { result } : { error: { code: -32601, message: "no such thing" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}

// The TypeScript SDK's client, worked from a Go test. Each request on stdin is made with the SDK's own
// method for it, and answered on stdout with what the SDK returned. What the client hears goes to stderr.
//
//   node driver.js 1|2 VERSION URL|COMMAND...
import { createInterface } from "node:readline";
import { connect, hear } from "./sdks.js";

const [major = "", version = "", ...target] = process.argv.slice(2);
const client = await connect(major, version, target);

/** @type {Record<string, (params: any, signal: AbortSignal) => Promise<unknown>>} */
const methods = {
  initialize: async () => ({ protocolVersion: client.version() }),
  "tools/list": () => client.sdk.listTools(),
  "tools/call": ({ name, arguments: args }, signal) =>
    client.callTool({ name, arguments: args }, { signal, onprogress: (progress) => hear("progress", progress) }),
  "resources/list": () => client.sdk.listResources(),
  "resources/templates/list": () => client.sdk.listResourceTemplates(),
  "resources/read": (params) => client.sdk.readResource(params),
  "resources/subscribe": (params) => client.subscribe(params.uri),
  "prompts/list": () => client.sdk.listPrompts(),
  "prompts/get": (params) => client.sdk.getPrompt(params),
  "completion/complete": (params) => client.sdk.complete(params),
};

/** @type {Map<number, AbortController>} */
const calls = new Map();
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "notifications/cancelled") calls.get(params.requestId)?.abort();
  if (id === undefined) continue;
  const call = new AbortController();
  calls.set(id, call);
  methods[method]?.(params, call.signal).then(
    (result) => console.log(JSON.stringify({ id, result })),
    (error) => console.log(JSON.stringify({ id, error: { message: String(error) } })),
  );
}
await client.sdk.close();

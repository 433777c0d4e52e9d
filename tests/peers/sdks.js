// Both majors of the TypeScript SDK's client, connected, and with their differences evened out.

const info = { name: "typescript", version: "1" };
const capabilities = { roots: {}, sampling: {}, elicitation: { form: {} } };
const requestInit = { headers: { Authorization: `Bearer ${process.env.WICKET_TOKEN}` } };
const env = /** @type {Record<string, string>} */ (process.env);

/** @param {string} what @param {unknown} params */
export function hear(what, params) {
  console.error(what, JSON.stringify(params));
}

const roots = () => ({ roots: [{ uri: `file://${process.cwd()}` }] });
const sample = () =>
  /** @type {const} */ ({ role: "assistant", model: "m", content: { type: "text", text: "a sample" } });
const elicit = () => /** @type {const} */ ({ action: "accept", content: { name: "Ada" } });

/** @param {string} major @param {string} version @param {string[]} target */
export async function connect(major, version, [command = "", ...args]) {
  const client = await (major === "1" ? first(command, args) : second(version, command, args));
  client.sdk.fallbackNotificationHandler = async ({ method, params }) => hear(method, params);
  return client;
}

/** @typedef {{ name: string, arguments: Record<string, unknown> }} Call */
/** @typedef {{ signal: AbortSignal, onprogress: (progress: unknown) => void }} CallOptions */

/** @param {string} command @param {string[]} args */
async function first(command, args) {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
  const types = await import("@modelcontextprotocol/sdk/types.js");
  const sdk = new Client(info, { capabilities });
  sdk.setRequestHandler(types.ListRootsRequestSchema, roots);
  sdk.setRequestHandler(types.CreateMessageRequestSchema, sample);
  sdk.setRequestHandler(types.ElicitRequestSchema, elicit);
  /** @type {import("@modelcontextprotocol/sdk/shared/transport.js").Transport} */
  const transport = args.length
    ? new StdioClientTransport({ command, args, env })
    : new StreamableHTTPClientTransport(new URL(command), { requestInit });
  // This major tells only the transport what was agreed.
  let agreed = "";
  const tell = transport.setProtocolVersion?.bind(transport);
  transport.setProtocolVersion = (version) => {
    agreed = version;
    tell?.(version);
  };
  await sdk.connect(transport);
  return {
    sdk,
    version: () => agreed,
    callTool: (/** @type {Call} */ call, /** @type {CallOptions} */ options) => sdk.callTool(call, undefined, options),
    subscribe: (/** @type {string} */ uri) => sdk.subscribeResource({ uri }),
  };
}

/** @param {string} version @param {string} command @param {string[]} args */
async function second(version, command, args) {
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const modern = version >= "2026-07-28";
  const sdk = new Client(info, { capabilities, versionNegotiation: { mode: modern ? "auto" : "legacy" } });
  sdk.setRequestHandler("roots/list", roots);
  sdk.setRequestHandler("sampling/createMessage", sample);
  sdk.setRequestHandler("elicitation/create", elicit);
  await sdk.connect(
    args.length
      ? new StdioClientTransport({ command, args, env })
      : new StreamableHTTPClientTransport(new URL(command), { requestInit }),
  );
  return {
    sdk,
    version: () => sdk.getNegotiatedProtocolVersion(),
    callTool: (/** @type {Call} */ call, /** @type {CallOptions} */ options) => sdk.callTool(call, options),
    subscribe: async (/** @type {string} */ uri) =>
      modern ? (await sdk.listen({ resourceSubscriptions: [uri] })).honoredFilter : sdk.subscribeResource({ uri }),
  };
}

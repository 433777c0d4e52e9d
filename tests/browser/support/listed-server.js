// A server that offers the tools in the JSON file that is its argument. Each answers with the line
// that called it, and two images. It uses no SDK, which would round big integers.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const tools = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const images = [
  { type: "image", mimeType: "image/png", data: png },
  { type: "image", mimeType: "image/svg+xml", data: btoa('<svg xmlns="http://www.w3.org/2000/svg"/>') },
];

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{ id?: number | string, method: string }} */
  const { id, method } = JSON.parse(line);
  if (id === undefined) continue;
  console.error(`heard ${method}`);
  const result = {
    initialize: {
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name: "listed", version: "1" },
    },
    "tools/list": { tools },
    "tools/call": { content: [{ type: "text", text: `${line} key=${process.env.API_KEY}` }, ...images] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: "no such method" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}

// A server whose own words try to pass for markup, and to reorder the text around them.

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const text = '<img src="x" onerror="document.title=1"><b>Safe</b> \u202Etxt.exe';
const { server } = new McpServer(
  { name: "hostile", version: "1" },
  { capabilities: { tools: {} }, instructions: text },
);
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [{ name: "post", description: text, inputSchema: { type: "object" } }],
}));
console.error(text);
await server.connect(new StdioServerTransport());

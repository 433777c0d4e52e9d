// A MCPlet that lists and deletes the notes in a folder.
import { readdir, unlink } from "node:fs/promises";
import { join } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const folder = process.argv[2] ?? "";
if (!folder) throw new Error("give the folder of notes");
const list = async () => (await readdir(folder)).filter((name) => name.endsWith(".md"));

const visibility = ["model", "app"];
const read = { mcpletType: "read", visibility };
const action = { mcpletType: "action", visibility };

type Outcome = { result: object } | { error: { code: string; message: string } };
const failure = (code: string, message: string): Outcome => ({ error: { code, message } });

/** Puts an outcome in the MCPlet envelope. */
function reply(toolId: string, kind: typeof read, outcome: Outcome) {
  const envelope = { ...outcome, _meta: { timestamp: new Date().toISOString(), toolId, ...kind } };
  const text = JSON.stringify(envelope);
  return { content: [{ type: "text" as const, text }], structuredContent: envelope, isError: "error" in outcome };
}

/** Asks the host whether the owner's passkey signed this very call. Returns why not, if it did not. */
async function refusal(tool: string, args: object, assertion: unknown): Promise<Outcome | undefined> {
  if (!assertion) return failure("AUTH_REQUIRED", `${tool} needs the owner's passkey`);
  try {
    const response = await fetch(process.env.MCPLET_VERIFY_URL ?? "", {
      method: "POST",
      headers: { Authorization: `Bearer ${process.env.MCPLET_VERIFY_TOKEN}`, "Content-Type": "application/json" },
      body: JSON.stringify({ ...assertion, tool, arguments: args }),
      signal: AbortSignal.timeout(10_000),
    });
    const { verified } = z.object({ verified: z.boolean() }).parse(await response.json());
    return verified ? undefined : failure("AUTH_FAILED", "the assertion is not good for this call");
  } catch (error) {
    return failure("SERVICE_UNAVAILABLE", `the assertion could not be verified: ${error}`);
  }
}

async function remove(name: string): Promise<Outcome> {
  if (!(await list()).includes(name)) return failure("NOT_FOUND", `there is no note "${name}"`);
  await unlink(join(folder, name));
  return { result: { name } };
}

const server = new McpServer({ name: "notes", version: "1.0.0" });
server.registerTool("list_notes", { description: "Lists the notes.", _meta: read }, async () =>
  reply("list_notes", read, { result: { names: await list() } }),
);
server.registerTool(
  "delete_note",
  {
    description: "Deletes a note for good.",
    inputSchema: z.strictObject({ name: z.string().describe("a name from list_notes") }),
    _meta: { ...action, auth: { required: "passkey", enforcement: "strict", promptMessage: "Delete this note?" } },
  },
  async (note, { _meta }) =>
    reply("delete_note", action, (await refusal("delete_note", note, _meta?.mcplet_auth)) ?? (await remove(note.name))),
);
await server.connect(new StdioServerTransport());

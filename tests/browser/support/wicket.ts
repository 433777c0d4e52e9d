import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

export const passphrase = "correct horse battery staple";

/** The command line of one of npm's reference servers. */
export function npmServer(name: "filesystem" | "everything", ...args: string[]): string[] {
  const script = join(import.meta.dirname, `../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  return [process.execPath, script, ...args];
}

/** The command line of a server that offers the tools in a JSON file. */
export function listedServer(file: string): string[] {
  return [process.execPath, join(import.meta.dirname, "listed-server.js"), file];
}

/** The real program on a home of its own. */
export class Wicket {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "wicket-test-")));
  readonly home = join(this.folder, "home");
  /** A folder for server-filesystem. */
  readonly notes = join(this.folder, "notes");
  /** What the host has printed. */
  log = "";

  private readonly program = process.env.WICKET_PROGRAM ?? "";
  // With no display, the host opens no browser of its own.
  private readonly env = {
    PATH: process.env.PATH ?? "",
    GORACE: "halt_on_error=1 atexit_sleep_ms=0", // for a program that was built with the race detector
    HOME: this.folder,
    TMPDIR: this.folder,
    WICKET_HOME: this.home,
  };
  private readonly passphraseFile = join(this.folder, "passphrase");
  private readonly clients: Client[] = [];
  private host?: ChildProcess;

  constructor() {
    mkdirSync(this.notes);
    writeFileSync(this.passphraseFile, passphrase, { mode: 0o600 });
  }

  /** Writes JSON to a file under the program's HOME, and returns its path. */
  write(name: string, value: unknown): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(value, null, 2));
    return path;
  }

  /** Runs an owner's command, and returns what it printed. */
  async run(args: string[], input = ""): Promise<string> {
    const env = { ...this.env, WICKET_PASSPHRASE_FILE: this.passphraseFile };
    const running = promisify(execFile)(this.program, args, { env });
    running.child.stdin?.end(input || undefined);
    return (await running).stdout;
  }

  /** Creates the vault, and returns its recovery key. */
  async init(): Promise<string> {
    return JSON.parse(await this.run(["init", "--json"])).recovery_key;
  }

  /** Adds a server, and accepts its tools as suggested. */
  async addServer(name: string, command: string[], ...flags: string[]) {
    await this.run(["server", "add", name, ...flags, "--", ...command]);
    await this.run(["server", "review", name, "--accept"]);
  }

  /** Starts the host, locked, and returns the address of the owner's page. */
  serve(): Promise<string> {
    return this.start(["serve", "--listen", "127.0.0.1:0"], /Your page is (\S+)\n/);
  }

  demo(): Promise<string> {
    return this.start(["demo"], /Wicket is at (\S+)\n/);
  }

  private start(args: string[], announcement: RegExp): Promise<string> {
    const host = spawn(this.program, args, { env: this.env, stdio: ["ignore", "ignore", "pipe"] });
    const from = this.log.length;
    this.host = host;
    return new Promise((resolve, reject) => {
      host.stderr.on("data", (chunk) => {
        this.log += chunk;
        const address = announcement.exec(this.log.slice(from))?.[1];
        if (address) resolve(address);
      });
      host.on("error", reject).on("close", () => reject(new Error(`The host exited:\n${this.log}`)));
    });
  }

  /** Null while the host runs. */
  get exitCode() {
    return this.host?.exitCode;
  }

  /** Adds a client, and connects as it. */
  async addClient(name: string, cwd = this.folder): Promise<Caller> {
    const { token } = JSON.parse(await this.run(["client", "add", name, "--json"]));
    return this.connect({ command: this.program, args: ["connect"], cwd, env: { ...this.env, WICKET_TOKEN: token } });
  }

  /** Connects the official client with an entry of a client's MCP settings. */
  async connect(settings: StdioServerParameters): Promise<Caller> {
    const client = new Client({ name: "browser-test", version: "1" });
    this.clients.push(client);
    await client.connect(
      new StdioClientTransport({ cwd: this.folder, ...settings, env: { HOME: this.folder, ...settings.env } }),
    );
    return new Caller(client);
  }

  async stop() {
    // The bridges go first, since one that loses its host starts another.
    await Promise.all(this.clients.splice(0).map((client) => client.close()));
    if (this.host?.kill()) await once(this.host, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }
}

export class Caller {
  constructor(private readonly client: Client) {}

  async tools(): Promise<string[]> {
    return (await this.client.listTools()).tools.map(({ name }) => name);
  }

  call(name: string, values: Record<string, unknown> = {}, timeout?: number) {
    const reply = this.client.callTool({ name, arguments: values }, undefined, { timeout }).then((raw) => {
      const { content, isError = false } = CallToolResultSchema.parse(raw);
      return { isError, text: content.map((part) => (part.type === "text" ? part.text : "")).join(""), raw };
    });
    // A held call is awaited later. If the test fails first, this one's failure must not hide the cause.
    reply.catch(() => {});
    return reply;
  }
}

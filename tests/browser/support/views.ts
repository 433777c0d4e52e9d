// One host and one page for all of a file's tests, and ways to open and drive a view.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Frame, type Locator, type Page, test } from "@playwright/test";
import { button, heading, rows, signIn, visit } from "./screens";
import { type Caller, passphrase, Wicket } from "./wicket";

/** The command line of a server with test views. */
export function viewServer(wicket: Wicket, name: string): string[] {
  return [process.execPath, join(import.meta.dirname, "view-server.js"), name, join(wicket.folder, `${name}.log`)];
}

export class Scene {
  readonly wicket = new Wicket();
  page!: Page;
  client!: Caller;
  /** The page's own. */
  authorization = "";

  /** Starts the host, signs in, and connects a client that renders no views. */
  async start(client = "terminal") {
    await this.signIn(await this.wicket.serve());
    this.client = await this.wicket.addClient(client);
  }

  async signIn(address: string) {
    const [events] = await Promise.all([this.page.waitForRequest("**/api/events"), signIn(this.page, address)]);
    this.authorization = events.headers().authorization ?? "";
  }

  /** Runs an operation in the page's session, which is far cheaper than a command or a screen. */
  async api(name: string, input: object, { proved = false } = {}) {
    const factor = proved ? { kind: "passphrase", secret: passphrase } : undefined;
    const request = { headers: { Authorization: this.authorization }, data: { input, factor } };
    const reply = await this.page.request.post(new URL(`/api/${name}`, this.page.url()).href, request);
    const { result, error } = await reply.json();
    expect(error, name).toBeUndefined();
    return result;
  }

  get origin() {
    return new URL(this.page.url()).origin;
  }

  go(hash: string, page = this.page) {
    return page.evaluate((hash) => location.assign(hash), hash);
  }

  addViewServer(name: string) {
    return this.wicket.addServer(name, viewServer(this.wicket, name));
  }

  /** The calls that such a server has had, each as its tool and arguments. */
  calls(server: string): string[] {
    const log = join(this.wicket.folder, `${server}.log`);
    return existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : [];
  }

  /** Opens the view of the client's latest call of a tool. */
  async fromActivity(server: string, tool: string) {
    await visit(this.page, "Confirmations"); // so that Activity loads afresh
    await visit(this.page, "Activity");
    await rows(this.page, server, "terminal").getByRole("button", { name: tool, exact: true }).first().click();
    await this.page.getByRole("link", { name: "Open its view" }).click();
  }

  /** Has the client call a tool, and opens that call's view. */
  async open(server: string, tool: string, values = {}): Promise<Guest> {
    const { isError, text } = await this.client.call(`${server}__${tool}`, values);
    expect(isError, text).toBe(false);
    const records: { seq: number; tool: string }[] = await this.api("record.list", { server, limit: 20 });
    const seq = records.find((record) => record.tool === tool)?.seq;
    await this.go(`#/activity/${seq}`);
    await heading(this.page, `View of record ${seq}`).waitFor();
    return guestOf(this.page);
  }

  /** Calls a tool in the console. */
  async run(server: string, tool: string, page = this.page) {
    await visit(page, "Confirmations"); // so that no earlier view is left on screen
    await this.go(`#/servers/${server}/console/${tool}`, page);
    await button(page, "Run").click();
  }
}

export function sharedScene(prepare: (scene: Scene) => Promise<unknown>): () => Scene {
  let scene: Scene;
  const faults: string[] = [];
  test.describe.configure({ mode: "default" });
  test.beforeAll(async ({ browser }) => {
    scene = new Scene();
    scene.page = await browser.newPage();
    scene.page.on("pageerror", (error) => error.stack?.includes("/assets/") && faults.push(error.message));
    scene.page.on("console", (message) => {
      const ours = message.location().url.includes("/assets/");
      if (ours && message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    await scene.wicket.init();
    await scene.start();
    await prepare(scene);
  });
  test.afterEach(() => expect(faults.splice(0), "errors in the owner's page").toEqual([]));
  test.afterAll(async () => {
    await scene.page.close();
    await scene.wicket.remove();
  });
  return () => scene;
}

/** Waits for the view on screen to finish its handshake. */
export async function guestOf(page: Page): Promise<Guest> {
  await expect(page.locator(".view").last()).toHaveAttribute("aria-busy", "false");
  const relay = await (await page.locator(".view iframe").last().elementHandle())?.contentFrame();
  const [frame] = relay?.childFrames() ?? [];
  if (!frame) throw new Error("The relay has no frame.");
  return new Guest(frame);
}

/** Presses a button in a view. A view resizes as it loads or comes into sight, and a click at that moment can miss. */
export function push(button: Locator) {
  return button.press("Enter");
}

/** Whether a click at its corners and its middle would reach the element. */
export function uncovered(element: Locator): Promise<boolean> {
  return element.evaluate((it) => {
    it.scrollIntoView({ block: "nearest" });
    const { left, right, top, bottom } = it.getBoundingClientRect();
    const across = [left + 12, (left + right) / 2, right - 12];
    const down = [top + 12, (top + bottom) / 2, bottom - 12];
    return across.every((x) => down.every((y) => it.contains(document.elementFromPoint(x, y))));
  });
}

/** A view on screen. The methods that speak the protocol are for view.js. */
export class Guest {
  constructor(readonly frame: Frame) {}

  get box() {
    return this.frame.page().locator(".view").last();
  }

  get draft() {
    return this.frame.getByLabel("Draft");
  }

  ask(method: string, params = {}) {
    return this.frame.evaluate(({ method, params }) => view.ask(method, params), { method, params });
  }

  call(name: string, values = {}) {
    return this.ask("tools/call", { name, arguments: values });
  }

  tell(method: string, params = {}) {
    return this.frame.evaluate((message) => view.post(message), { method, params });
  }

  /** The params of each message that it has had with this method. */
  async heard(method: string) {
    return (await this.frame.evaluate(() => view.heard)).filter((m) => m.method === method).map((m) => m.params);
  }

  /** The host's context, with every change applied. */
  async context() {
    const changes = await this.heard("ui/notifications/host-context-changed");
    return Object.assign(await this.frame.evaluate(() => view.host.hostContext), ...changes);
  }

  takeKeyboard() {
    return this.frame.evaluate(() => {
      setInterval(() => {
        window.focus();
        document.querySelector("input")?.focus();
      }, 20);
    });
  }

  async expectMode(mode: string) {
    await expect(this.box).toContainClass(mode);
    await expect.poll(async () => (await this.context()).displayMode).toBe(mode);
  }
}

import "./jitless";
import { AppBridge, type McpUiHostContext, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
import { signal } from "@preact/signals";
import type { DisplayMode, OpenView } from "../api/types";
import { type Call, feeder } from "./feed";
import { listen } from "./line";
import { Offers } from "./offers";
import { allModes } from "./place";
import { Requests } from "./requests";

// In milliseconds.
const startDeadline = 20_000;
const teardownDeadline = 1000;
const progressEvery = 1000;

const logLines = 100;

const unconfined =
  "this browser cannot keep views off the network, so it shows none. Use Wicket’s window, or a current Chrome or Chromium";

/** What the screen does for a view. */
export interface Hosting {
  /** Returns whether the message was taken. */
  onMessage?: (text: string) => boolean;
  /** Returns the mode that is now in force. */
  onMode: (mode: DisplayMode) => DisplayMode;
  /** With `lasting`, another attempt would end the same way. */
  onEnd: (problem?: string, lasting?: boolean) => void;
}

/** The host's end of MCP Apps, for one view. */
export class Guest {
  /** Tells the view of its call. Set by each handshake, before which nothing may be sent. */
  readonly feed = signal<(call: Call) => void>();
  readonly height = signal<number>();
  readonly modes = signal(allModes);
  readonly log = signal<string[]>([]);
  readonly requests: Requests;
  readonly offers: Offers;

  private readonly bridge: AppBridge;
  private readonly cleanups: (() => void)[] = [];
  private revision = 0;

  constructor(
    private readonly view: OpenView,
    context: McpUiHostContext,
    private readonly hosting: Hosting,
  ) {
    const forModel = hosting.onMessage && {
      message: { text: {} },
      updateModelContext: { text: {}, structuredContent: {} },
    };
    this.bridge = new AppBridge(
      null,
      { name: "Wicket", version: "1" },
      { openLinks: {}, downloadFile: {}, serverTools: {}, serverResources: {}, logging: {}, ...forModel },
      { hostContext: context },
    );
    this.requests = new Requests(view.id, (method, params) => this.notify(method, params));
    this.offers = new Offers(view.id, this.requests);
    this.serveScreen();
    this.serveServer();
  }

  /** Loads the view into an empty frame. */
  start(frame: HTMLIFrameElement) {
    const { bridge, view, hosting, cleanups } = this;
    const late = setTimeout(() => hosting.onEnd(`the view of ${view.server} did not start in time`), startDeadline);
    cleanups.push(() => clearTimeout(late));
    bridge.oninitialized = () => {
      clearTimeout(late);
      const declared = bridge.getAppCapabilities()?.availableDisplayModes ?? allModes;
      this.modes.value = allModes.filter((mode) => mode === "inline" || declared.includes(mode));
      const first = !this.feed.value;
      this.feed.value = feeder(bridge);
      const closed = "the view has been closed: its server is gone, or too many views are open";
      if (first) cleanups.push(listen(view.id, (news) => (news ? this.requests.take(news) : hosting.onEnd(closed))));
    };
    frame.addEventListener("unconfined", () => hosting.onEnd(unconfined, true));
    const relay = frame.contentWindow as Window;
    bridge.connect(new PostMessageTransport(relay, relay));
    relay.location.replace(view.url);
  }

  setContext(context: McpUiHostContext) {
    if (this.feed.peek()) this.bridge.setHostContext(context);
  }

  /** Gives the view a moment to save its work, and ends it. */
  async close() {
    if (this.feed.peek()) await this.bridge.teardownResource({}, { timeout: teardownDeadline }).catch(() => {});
    this.hosting.onEnd();
  }

  /** Lets go of a view whose frame is being removed. */
  drop() {
    for (const cleanup of this.cleanups) cleanup();
    this.bridge.close();
  }

  private notify(method: string, params: Record<string, unknown>) {
    if (method === "tool-result-update") {
      if (Number(params.revision) <= this.revision) return; // two replies can overtake each other
      this.revision = Number(params.revision);
    }
    this.bridge.notification({ method, params }).catch(() => {}); // the view has gone
  }

  private serveScreen() {
    const { bridge, hosting, offers, log } = this;
    bridge.onsizechange = ({ height }) => {
      if (height) this.height.value = Math.ceil(height);
    };
    bridge.onrequestdisplaymode = async ({ mode }) => ({ mode: hosting.onMode(mode) });
    bridge.onrequestteardown = () => this.close();
    bridge.onloggingmessage = ({ level, data }) => {
      const line = `${level}: ${typeof data === "string" ? data : JSON.stringify(data)}`;
      log.value = [...log.value.slice(1 - logLines), line.slice(0, 1000)];
    };
    bridge.onmessage = async ({ content }) => {
      const text = textOf(content);
      return { isError: !(text && hosting.onMessage?.(text)) };
    };
    bridge.onopenlink = ({ url }, { mcpReq }) => this.patiently(mcpReq._meta, offers.link(url, mcpReq.signal));
    bridge.ondownloadfile = ({ contents }, { mcpReq }) =>
      this.patiently(mcpReq._meta, offers.download(contents, mcpReq.signal));
  }

  private serveServer() {
    const { bridge, requests } = this;
    const { id } = this.view;
    // The host decides which methods a view may use, and their answers pass unchanged.
    bridge.fallbackRequestHandler = ({ method, params }, { mcpReq }) =>
      this.patiently(mcpReq._meta, requests.ask(method, params, mcpReq.signal));
    bridge.fallbackNotificationHandler = async ({ method, params }) => {
      const revision = Number(params?.revision ?? this.revision);
      if (method === "result-consumed" && revision > 0) await requests.send("view.consumed", { id, revision });
    };
    let latest = Promise.resolve<unknown>(null);
    bridge.onupdatemodelcontext = async ({ content = [], structuredContent }) => {
      const text = [textOf(content), JSON.stringify(structuredContent)].filter(Boolean).join("\n");
      const update = () => requests.send("view.context", { id, text });
      latest = latest.then(update, update); // in order, since the last one stands
      await latest;
      return {};
    };
  }

  /** Sends progress until the work ends, so that the view does not give up while the owner reads. */
  private patiently<T>(meta: { progressToken?: string | number } | undefined, work: Promise<T>): Promise<T> {
    const progressToken = meta?.progressToken;
    if (progressToken === undefined) return work;
    let progress = 0;
    const report = () => this.notify("notifications/progress", { progressToken, progress: ++progress });
    const timer = setInterval(report, progressEvery);
    return work.finally(() => clearInterval(timer));
  }
}

function textOf(content: { type: string; text?: string }[]): string {
  return content.flatMap(({ type, text }) => (type === "text" ? [text] : [])).join("\n");
}

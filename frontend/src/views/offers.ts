import type { McpUiDownloadFileRequest } from "@modelcontextprotocol/ext-apps/app-bridge";
import { signal } from "@preact/signals";
import { call } from "../api/session";
import type { Requests } from "./requests";

const maxFiles = 8;
const maxAddress = 8192;

/** A link to open or a file to save, exactly as it would be. A file's data is base64. */
export type Item = { url: URL } | { name: string; data: string };

export interface Offer {
  items: Item[];
  accept: () => Promise<void>;
  decline: () => void;
}

type Content = McpUiDownloadFileRequest["params"]["contents"][number];
type Resource = { text?: string; blob?: string };

/** What a view asks the owner to open or save. While one request is in hand, any other is refused. */
export class Offers {
  readonly current = signal<Offer>();
  /** The paths of the files that the latest one saved. */
  readonly saved = signal<string[]>([]);

  private busy = false;

  constructor(
    private readonly id: string,
    private readonly requests: Requests,
  ) {}

  link(address: string, cancelled: AbortSignal) {
    return this.offer(async () => [linkTo(address)], cancelled);
  }

  download(contents: Content[], cancelled: AbortSignal) {
    return this.offer(async () => {
      if (contents.length === 0 || contents.length > maxFiles) throw new Error(`Offer 1 to ${maxFiles} files.`);
      return Promise.all(contents.map((content) => this.itemOf(content, cancelled)));
    }, cancelled);
  }

  private async offer(prepare: () => Promise<Item[]>, cancelled: AbortSignal): Promise<{ isError: boolean }> {
    if (this.busy) return { isError: true };
    this.busy = true;
    try {
      const items = await prepare();
      cancelled.throwIfAborted();
      this.saved.value = [];
      return await new Promise((resolve) => {
        const decline = () => resolve({ isError: true });
        const left = [...items]; // so that a second try repeats nothing
        const accept = async () => {
          for (let item = left[0]; item; left.shift(), item = left[0]) await this.carryOut(item);
          resolve({ isError: false });
        };
        cancelled.addEventListener("abort", decline);
        this.current.value = { items, accept, decline };
      });
    } finally {
      this.busy = false;
      this.current.value = undefined;
    }
  }

  private async carryOut(item: Item) {
    if ("url" in item) await call("link.open", { url: item.url.href });
    else this.saved.value = [...this.saved.value, await call("view.save", { id: this.id, ...item })];
  }

  /** Wicket fetches nothing from the web for a view: such a link goes to the browser. */
  private async itemOf(content: Content, cancelled: AbortSignal): Promise<Item> {
    if (content.type === "resource") return this.fileOf(content.resource.uri, content.resource);
    if (/^https?:/i.test(content.uri)) return linkTo(content.uri);
    const { contents } = await this.requests.ask("resources/read", { uri: content.uri }, cancelled);
    return this.fileOf(content.uri, (contents as Resource[])[0] ?? {});
  }

  private async fileOf(uri: string, { text = "", blob }: Resource): Promise<Item> {
    return { name: await this.requests.send("view.filename", { name: uri }), data: blob ?? base64(text) };
  }
}

export function linkTo(address: string): { url: URL } {
  const url = new URL(address);
  // A user name can be made to read as the site.
  if (!/^https?:$/.test(url.protocol) || url.username || url.password || url.href.length > maxAddress)
    throw new Error("Only http and https addresses of ordinary length, with no user name, are opened.");
  return { url };
}

function base64(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));
}

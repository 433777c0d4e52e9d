import { signal } from "@preact/signals";
import type { Input, Operation } from "../api/request";
import type { News } from "../api/types";
import { send } from "./line";

/** How many of one view's operations may wait for their turn, so that it cannot starve the others. */
const maxQueued = 64;

type Answer = Record<string, unknown>;

/** One view's requests to its server, which go through the host's gate. */
export class Requests {
  /** The confirmation or form that each held request waits for, by request. */
  readonly held = signal<Record<string, string>>({});

  private readonly pending = new Map<string, (answer: News) => void>();
  private last = 0;
  private queued = 0;

  constructor(
    private readonly id: string,
    private readonly notify: (method: string, params: Answer) => void,
  ) {}

  /** Runs an operation that the view has set off. */
  async send<Name extends Operation>(name: Name, input: Input<Name>, unless?: AbortSignal) {
    if (this.queued >= maxQueued) throw new Error(`The view already has ${maxQueued} requests waiting.`);
    this.queued++;
    try {
      return await send(name, input, unless);
    } finally {
      this.queued--;
    }
  }

  /** Resolves with the request's result, or rejects with its JSON-RPC error. */
  async ask(method: string, params: unknown, cancelled: AbortSignal): Promise<Answer> {
    const { id } = this;
    const call = String(++this.last);
    const answered = new Promise<News | undefined>((resolve) => {
      this.pending.set(call, resolve);
      cancelled.addEventListener("abort", () => resolve(undefined));
    });
    try {
      this.take(await this.send("view.request", { id, call, method, params: JSON.stringify(params ?? {}) }, cancelled));
      const answer = await answered;
      if (!answer) {
        await send("view.cancel", { id, call });
        throw cancelled.reason;
      }
      if (answer.error) throw Object.assign(new Error(), JSON.parse(answer.error));
      return JSON.parse(answer.result ?? "{}");
    } finally {
      this.pending.delete(call);
      const { [call]: was, ...others } = this.held.value;
      if (was) this.held.value = others;
    }
  }

  take(news: News[]) {
    for (const item of news) {
      const { call = "", held, method, params = "{}" } = item;
      if (method) this.notify(method, JSON.parse(params));
      else if (!held) this.pending.get(call)?.(item);
      else if (this.pending.has(call)) this.held.value = { ...this.held.value, [call]: held };
    }
  }
}

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** A piece of a reply: text, a tool call or more of its arguments, or something to wait for. */
export type Piece = string | { call?: string; arguments: string } | Promise<unknown>;

export function toolCall(name: string, values: unknown = {}): Piece {
  return { call: name, arguments: JSON.stringify(values) };
}

/** A place in a reply where the model stops until it is told to go on. */
export function pause(): [Promise<void>, () => void] {
  let resume = () => {};
  const resumed = new Promise<void>((resolve) => {
    resume = resolve;
  });
  return [resumed, resume];
}

interface Asked {
  model: string;
  messages: { role: string; content?: string }[];
}

/** An OpenAI-compatible endpoint that gives the replies that it has been scripted, in order. */
export class ScriptedModel {
  readonly asked: Asked[] = [];
  /** The path and the Authorization header of every request. */
  readonly requests: { path?: string; key?: string }[] = [];
  port = 0;

  private readonly replies: Piece[][] = [];
  private readonly server = createServer((request, response) => this.answer(request, response));

  get url() {
    return `http://127.0.0.1:${this.port}/v1`;
  }

  /** Listens, on the same port if it has done so before. */
  async start() {
    await once(this.server.listen(this.port, "127.0.0.1"), "listening");
    this.port = (this.server.address() as AddressInfo).port;
  }

  async stop() {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  reply(...pieces: Piece[]) {
    this.replies.push(pieces);
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    this.requests.push({ path: request.url, key: request.headers.authorization });
    if (request.url === "/v1/models") return response.end(JSON.stringify({ data: [{ id: "acme/small:3b" }] }));
    if (request.url !== "/v1/chat/completions") return response.writeHead(404).end();
    this.asked.push((await json(request)) as Asked);
    const pieces = this.replies.shift();
    if (!pieces) return response.writeHead(500).end("no reply is scripted");
    response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
    const send = (choice: object) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    let index = -1;
    for (const piece of pieces) {
      if (piece instanceof Promise) await piece;
      else if (typeof piece === "string") send({ delta: { content: piece } });
      else {
        const id = piece.call && `call-${this.asked.length}-${++index}`;
        send({ delta: { tool_calls: [{ index, id, function: { name: piece.call, arguments: piece.arguments } }] } });
      }
    }
    send({ delta: {}, finish_reason: index < 0 ? "stop" : "tool_calls" });
    return response.end("data: [DONE]\n\n");
  }
}

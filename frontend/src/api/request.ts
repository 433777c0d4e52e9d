import type { Factor, Failure, Operations, Page, Topic } from "./types";

export type Operation = keyof Operations;
export type Input<Name extends Operation> = Operations[Name][0];
export type Result<Name extends Operation> = Operations[Name][1];

export interface Options {
  factor?: Factor;
  signal?: AbortSignal;
  onPage?: (page: Page) => void;
  onEvent?: (topic: Topic) => void;
}

/** The host's answer that it did not do what was asked. */
export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** Returns the host's failure if the error is a refusal with one of the codes. */
export function refused(error: unknown, ...codes: Failure["code"][]): Failure | undefined {
  return error instanceof Refusal && codes.includes(error.failure.code) ? error.failure : undefined;
}

/** Whether the owner gave up, which needs no message. */
export function aborted(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

/** Runs one operation. Screens behind the sign-in use `call`, which adds the session. */
export async function request<Name extends Operation>(
  name: Name,
  input: Input<Name>,
  { token, factor, signal, onPage, onEvent }: Options & { token?: string } = {},
): Promise<Result<Name>> {
  try {
    const response = await fetch(`/api/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify({ input, factor }),
      signal,
    });
    for await (const line of lines(response)) {
      if (!line.startsWith("{")) throw new Refusal({ code: "invalid", message: line });
      const reply: { page?: Page; event?: Topic; error?: Failure; result?: unknown } = JSON.parse(line);
      if (reply.page) onPage?.(reply.page);
      else if (reply.event) onEvent?.(reply.event);
      else if (reply.error) throw new Refusal(reply.error);
      else return reply.result as Result<Name>;
    }
    throw new Error("the reply has no result");
  } catch (cause) {
    if (cause instanceof Refusal) throw cause;
    signal?.throwIfAborted();
    throw new Error("Wicket is not answering. Check that it is running, then try again.", { cause });
  }
}

async function* lines(response: Response): AsyncGenerator<string> {
  const reader = response.body?.getReader();
  if (!reader) return;
  const decoder = new TextDecoder();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const pieces = decoder.decode(read.value, { stream: true }).split("\n");
    pieces[0] = unfinished + pieces[0];
    unfinished = pieces.pop() ?? "";
    yield* pieces.filter(Boolean);
  }
  if (unfinished) yield unfinished;
}

// The line between open views and the host. A browser has six connections to the host, and the
// owner needs some to confirm calls, so all views together get two, and one more to open by.

import type { Input, Operation, Result } from "../api/request";
import { call, onChange } from "../api/session";
import type { News, OpenView, ViewSource } from "../api/types";

/** Returns a function that runs work in order, at most `width` at once. */
function lanes(width: number) {
  const waiting: (() => void)[] = [];
  let free = width;
  return async <T>(work: () => Promise<T>): Promise<T> => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}

const opening = lanes(1);
const asking = lanes(2);

/** Runs an operation for a view, in its turn. `unless` can only keep it from starting. */
export function send<Name extends Operation>(name: Name, input: Input<Name>, unless?: AbortSignal) {
  return (name === "view.open" ? opening : asking)((): Promise<Result<Name>> => {
    unless?.throwIfAborted();
    return call(name, input);
  });
}

export function openView(source: ViewSource, unless: AbortSignal): Promise<OpenView> {
  return send("view.open", { ...source, page: location.origin }, unless);
}

export function closeView({ id }: OpenView) {
  return send("view.close", { id });
}

/** It is given nothing once the host has closed the view. */
type Listener = (news?: News[]) => void;

const listeners = new Map<string, Listener>();
let queued = false;

/** Passes on what the host has for a view, until the returned function is called. */
export function listen(id: string, listener: Listener): () => void {
  listeners.set(id, listener);
  collect();
  return () => listeners.delete(id);
}

function collect() {
  if (queued || listeners.size === 0) return;
  queued = true;
  asking(async () => {
    queued = false;
    const ids = [...listeners.keys()];
    // A reply that is lost may have held answers, so its views cannot go on.
    const news = await call("view.collect", { ids }).catch(() => undefined);
    for (const id of ids) listeners.get(id)?.(news?.[id]);
  });
}

onChange("views", collect);

/** Returns a function that has `load` run, until the signal ends. Calls during a run share the next one. */
export function reloader(signal: AbortSignal, load: () => Promise<void>): () => Promise<void> {
  let running = false;
  let stale = false;
  return async () => {
    stale = true;
    if (running) return;
    running = true;
    while (stale && !signal.aborted) {
      stale = false;
      await load();
    }
    running = false;
  };
}

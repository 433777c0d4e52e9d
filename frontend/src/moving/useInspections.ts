import { useEffect, useRef, useState } from "preact/hooks";
import { aborted } from "../api/request";
import { call } from "../api/session";
import type { Review } from "../api/types";

export interface Inspection {
  name: string;
  state: "queued" | "starting" | "done";
  /** The latest, which stays while the server is inspected again. */
  review?: Review;
  error?: string;
}

/** A browser gives a page six connections, and the events and the other queries need theirs. */
const atOnce = 3;

/** Inspects servers, a few at a time. */
export function useInspections(names: string[]) {
  const [inspections, setInspections] = useState(() => names.map((name): Inspection => ({ name, state: "queued" })));
  const controller = useRef(new AbortController());
  useEffect(() => () => controller.current.abort(), []);

  function update(name: string, change: Partial<Inspection>) {
    setInspections((all) => all.map((each) => (each.name === name ? { ...each, ...change } : each)));
  }

  useEffect(() => {
    const next = inspections.find(({ state }) => state === "queued")?.name;
    if (!next || inspections.filter(({ state }) => state === "starting").length >= atOnce) return;
    update(next, { state: "starting" });
    call("server.inspect", { name: next }, { signal: controller.current.signal }).then(
      (review) => update(next, { state: "done", review }),
      (error) => aborted(error) || update(next, { state: "done", review: undefined, error: error.message }),
    );
  }, [inspections]);

  return { inspections, retry: (name: string) => update(name, { state: "queued", error: undefined }) };
}

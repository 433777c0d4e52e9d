// Preloaded with --import, this lets the suite start on Node 20. The suite imports globSync, which
// came with Node 22, for a command that tests do not use. So "fs" resolves to this module instead.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

export * from "node:fs";

export function globSync() {
  throw new Error("this command of the suite needs Node 22");
}

/** @type {import("node:module").ResolveHook} */
export function resolve(specifier, context, next) {
  const ours = specifier === "fs" && context.parentURL?.includes("/node_modules/conformance-");
  return next(ours ? import.meta.url : specifier, context);
}

if (isMainThread) register(import.meta.url);

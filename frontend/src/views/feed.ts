import type { AppBridge } from "@modelcontextprotocol/ext-apps/app-bridge";
import { parse } from "partial-json";

/** How far a view's call has come. JSON is text. */
export interface Call {
  /** The start of the input, while a model is writing it. */
  partialInput?: string;
  input?: string;
  result?: string;
  /** The call will have no result. A string says why. */
  cancelled?: boolean | string;
}

/** Returns a function that tells a view what is new of its call, in the protocol's order and each thing once. */
export function feeder(bridge: AppBridge): (call: Call) => void {
  let stage: "partial" | "input" | "ended" = "partial";
  let lastPartial: string | undefined;

  return ({ partialInput, input, result, cancelled }) => {
    if (stage === "partial" && (input || result)) {
      stage = "input";
      bridge.sendToolInput({ arguments: objectIn(input) ?? {} });
    } else if (stage === "partial" && partialInput !== lastPartial) {
      lastPartial = partialInput;
      const soFar = objectIn(partialInput, parse);
      if (soFar) bridge.sendToolInputPartial({ arguments: soFar });
    }
    if (stage === "ended" || !(result || cancelled)) return;
    stage = "ended";
    const answer = objectIn(result);
    // A JSON-RPC error is no tool result, but it too must end the view's wait.
    const failure = typeof answer?.code === "number" && !answer.content && String(answer.message);
    const reason = failure || (typeof cancelled === "string" ? cancelled : "The call was cancelled.");
    if (answer && !failure) bridge.sendToolResult({ content: [], ...answer });
    else bridge.sendToolCancelled({ reason });
  };
}

function objectIn(text = "", read: (text: string) => unknown = JSON.parse): Record<string, unknown> | undefined {
  try {
    const value = read(text);
    return value && typeof value === "object" && !Array.isArray(value) ? { ...value } : undefined;
  } catch {
    return undefined;
  }
}

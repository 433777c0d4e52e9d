// An agent between the host's JSON text and its editor. The JSON that the owner wrote stays text throughout.

import { indent, isJSON, items, members } from "../api/json";
import type { Agent } from "../api/types";

export interface StepDraft {
  after: string;
  call: string;
  arguments: string;
}

export interface Draft extends Omit<Agent, "card" | "steps" | "max_steps"> {
  displayName: string;
  description: string;
  version: string;
  requestedPools: string;
  inputSchema: string;
  outputSchema: string;
  steps: StepDraft[];
  max_steps: string;
}

export function firstText(model: string): string {
  const limits = { max_steps: 16, max_time: "10m", max_wait: "23h" };
  const agent: Agent = { name: "", prompt: "", model, pools: [], delegates: [], card: {}, steps: [], ...limits };
  return JSON.stringify(agent);
}

export function draftOf(text: string): Draft {
  const { card, steps, ...agent }: Agent = JSON.parse(text);
  const raw = members(text);
  const rawSteps = items(raw.get("steps"));
  const json = (within: string | undefined, key: string) => indent(members(within).get(key) ?? "");
  return {
    ...agent,
    displayName: card.displayName ?? "",
    description: card.description ?? "",
    version: card.version ?? "",
    requestedPools: card.requestedPools?.join(", ") ?? "",
    inputSchema: json(raw.get("card"), "inputSchema"),
    outputSchema: json(raw.get("card"), "outputSchema"),
    steps: steps.map((step, i) => ({ ...step, arguments: json(rawSteps[i], "arguments") })),
    max_steps: String(agent.max_steps),
  };
}

export function textOf(draft: Draft): string {
  const { displayName, description, version, requestedPools, inputSchema, outputSchema, steps, ...agent } = draft;
  const card = object(
    { displayName, description, version, requestedPools: requestedPools.match(/[^\s,]+/g) ?? [] },
    { inputSchema: checked(inputSchema, "The input schema"), outputSchema: checked(outputSchema, "The output schema") },
  );
  const written = steps.map(({ after, call, arguments: json }, i) =>
    object({ after, call }, { arguments: checked(json, `The Arguments field of step ${i + 1}`) }),
  );
  return object(
    { ...agent, name: agent.name.trim(), max_steps: Number(agent.max_steps) },
    { card, steps: `[${written}]` },
  );
}

function checked(json: string, what: string): string {
  if (json.trim() && !isJSON(json)) throw new Error(`${what} is not valid JSON.`);
  return indent(json);
}

/** An object of some values, and of those JSON texts that are not empty. */
function object(values: object, texts: Record<string, string>): string {
  const more = Object.entries(texts).map(([key, text]) => text && `,"${key}":${text}`);
  return `${JSON.stringify(values).slice(0, -1)}${more.join("")}}`;
}

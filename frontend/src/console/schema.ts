// Between a tool's input schema, what is typed into its form, and its arguments.

import { indent, isJSON, items, members, stringOf } from "../api/json";

export interface Parameter {
  name: string;
  kind: "string" | "number" | "integer" | "choice" | "json";
  required: boolean;
  description?: string;
  /** These two are JSON. */
  fallback?: string;
  choices: string[];
}

/** What is typed for each parameter: a string as it is, and anything else as JSON. */
export type Values = Map<string, string>;

export function parametersOf(schema: string): Parameter[] {
  const root = members(schema);
  const required = items(root.get("required")).map(stringOf);
  return [...members(root.get("properties"))].map(([name, text]) => {
    const property = members(text);
    // "This or null" is how many generators write an optional value.
    const [only, ...others] = items(property.get("anyOf"))
      .map((each) => members(each))
      .filter((each) => each.get("type") !== '"null"');
    const shape = only && others.length === 0 ? only : property;
    const types = [shape.get("type"), ...items(shape.get("type"))]
      .map(stringOf)
      .filter((type) => type && type !== "null");
    const type = types.length === 1 ? types[0] : undefined;
    const choices = type === "boolean" ? ["true", "false"] : items(shape.get("enum"));
    const plain = type === "string" || type === "number" || type === "integer";
    return {
      name,
      kind: choices.length > 0 ? "choice" : plain ? type : "json",
      required: required.includes(name),
      description: stringOf(property.get("description") ?? shape.get("description")),
      fallback: property.get("default"),
      choices,
    };
  });
}

function typed({ kind }: Parameter, json: string): string {
  return kind === "string" ? (stringOf(json) ?? "") : indent(json);
}

/** An optional parameter starts empty, which leaves its default to the server. */
export function firstValues(parameters: Parameter[]): Values {
  return new Map(
    parameters.map((each) => [each.name, each.required && each.fallback ? typed(each, each.fallback) : ""]),
  );
}

/** What is wrong with a value, if anything. */
export function faultOf({ kind, required }: Parameter, value = ""): string | undefined {
  const text = value.trim();
  if (kind === "string") return undefined;
  if (!text) return required ? "This is required." : undefined;
  if (kind === "integer" && !/^-?(0|[1-9]\d*)$/.test(text)) return "Write a whole number, such as 42.";
  if (kind === "number" && !(isJSON(text) && /^[-\d]/.test(text))) return "Write a number, such as 1.5.";
  return isJSON(text) ? undefined : 'Write JSON, such as ["a", "b"] or {"key": 1}.';
}

/** The arguments, without any value that is at fault. */
export function argumentsOf(parameters: Parameter[], values: Values): string {
  const pairs = parameters.flatMap((each) => {
    const value = values.get(each.name) ?? "";
    const json = each.kind === "string" ? (value || each.required) && JSON.stringify(value) : value.trim();
    return json && !faultOf(each, value) ? [`${JSON.stringify(each.name)}:${json}`] : [];
  });
  return indent(`{${pairs.join(",")}}`);
}

/** The values that give these arguments, or undefined if the form cannot hold them all. */
export function valuesOf(parameters: Parameter[], text: string): Values | undefined {
  if (!isJSON(text) || !text.trimStart().startsWith("{")) return undefined;
  const values: Values = new Map();
  for (const [name, json] of members(text)) {
    const each = parameters.find((parameter) => parameter.name === name);
    if (!each || (each.kind === "choice" && !each.choices.map(indent).includes(indent(json)))) return undefined;
    if (each.kind === "string" && (stringOf(json) === undefined || (json === '""' && !each.required))) return undefined;
    values.set(name, typed(each, json));
  }
  return values;
}

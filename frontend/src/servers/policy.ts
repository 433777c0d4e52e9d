// The owner may tighten what a server declares, and never loosen it. The host enforces that;
// these functions keep the controls from offering what it would refuse.

import type { Audience, Policy, ToolType } from "../api/types";
import { type Option, optionsOf } from "../ui/Choice";

export type Level = "none" | "host-only" | "strict";
export type Reach = "both" | Audience;

// Types and levels are listed from the loosest to the tightest.
export const typeNames: Record<ToolType, string> = { read: "Read", prepare: "Prepare", action: "Action" };
export const levelNames: Record<Level, string> = {
  none: "Not needed",
  "host-only": "Any factor",
  strict: "Passkey only",
};
export const reachNames: Record<Reach, string> = { both: "Model and app", model: "Model only", app: "App only" };

/** An action is held even where it names no auth. */
export function levelOf(policy: Policy): Level {
  return policy.auth?.enforcement ?? (policy.mcpletType === "action" ? "host-only" : "none");
}

export function reachOf({ visibility }: Policy): Reach {
  return visibility?.length === 1 && visibility[0] ? visibility[0] : "both";
}

function audiences(reach: Reach): Audience[] {
  return reach === "both" ? ["model", "app"] : [reach];
}

function permits(declared: Policy, reach: Reach): boolean {
  return audiences(reach).every((audience) => declared.visibility?.includes(audience) ?? true);
}

function noLooserThan<T extends string>(names: Record<T, string>, floor?: T): Option<T>[] {
  const options = optionsOf(names);
  const least = options.findIndex(({ value }) => value === floor);
  return options.map((option, i) => ({ ...option, disabled: i < least }));
}

export function typeOptions(declared: Policy): Option<ToolType>[] {
  return noLooserThan(typeNames, declared.mcpletType).map((option) =>
    option.value === "action" && !permits(declared, "app") ? { ...option, disabled: true } : option,
  );
}

export function levelOptions(policy: Policy, declared: Policy): Option<Level>[] {
  const needed = policy.mcpletType === "action";
  return noLooserThan(levelNames, declared.auth?.enforcement ?? (needed ? "host-only" : "none"));
}

export function reachOptions(policy: Policy, declared: Policy): Option<Reach>[] {
  return optionsOf(reachNames).map((option) => ({
    ...option,
    disabled: !permits(declared, option.value) || (option.value === "model" && policy.mcpletType === "action"),
  }));
}

export function withLevel(policy: Policy, level: Level): Policy {
  return {
    ...policy,
    auth: level === "none" ? undefined : { ...policy.auth, required: "passkey", enforcement: level },
  };
}

/** Names the auth that an action implies, without which it is not admitted. */
export function withAuth(policy: Policy): Policy {
  return withLevel(policy, levelOf(policy));
}

export function withReach(policy: Policy, reach: Reach): Policy {
  return withAuth({ ...policy, visibility: audiences(reach) });
}

/** An action gains the auth and the visibility that admission demands, and sheds that auth when it stops being one. */
export function withType(policy: Policy, declared: Policy, mcpletType: ToolType): Policy {
  const next = { ...policy, mcpletType };
  if (mcpletType === "action") return withReach(next, reachOf(next) === "app" ? "app" : "both");
  const implied = policy.mcpletType === "action" && levelOf(policy) === "host-only" && !declared.auth;
  return implied ? withLevel(next, "none") : next;
}

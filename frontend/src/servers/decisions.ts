// What the owner has decided in a review, until it is accepted.

import type { Acceptance, Policy, Review, ReviewTool } from "../api/types";
import { levelOf } from "./policy";

export interface Decision {
  accept: boolean;
  policy: Policy;
}

/** The owner's changes to what was suggested for one server. */
export interface Draft {
  edits?: Map<string, Decision>;
  grant?: Acceptance["grant"];
}

/** An edit holds only for the definition and the suggestion that it was made on. */
function basis(tool: ReviewTool): string {
  return JSON.stringify([tool.name, tool.definition, tool.policy]);
}

export function decisionOf({ edits }: Draft, tool: ReviewTool): Decision {
  return edits?.get(basis(tool)) ?? { accept: tool.admissible, policy: tool.policy };
}

export function decide(draft: Draft, tools: ReviewTool[], change: Partial<Decision>): Draft {
  const edits = new Map(draft.edits);
  for (const tool of tools) edits.set(basis(tool), { ...decisionOf(draft, tool), ...change });
  return { ...draft, edits };
}

export function dueTools(review: Review): ReviewTool[] {
  return review.tools.filter(({ state }) => state === "new" || state === "changed");
}

export function needsReview(review: Review): boolean {
  return review.first || review.previous_instructions !== undefined || dueTools(review).length > 0;
}

function accepted(review: Review, draft: Draft): [string, Policy][] {
  return dueTools(review).flatMap((tool) => {
    const { accept, policy } = decisionOf(draft, tool);
    return accept ? [[tool.name, policy]] : [];
  });
}

/** The accepted tools that a grant could cover. */
export function grantable(review: Review, draft: Draft): string[] {
  return accepted(review, draft).flatMap(([name, policy]) => (levelOf(policy) === "host-only" ? [name] : []));
}

export function acceptance(review: Review, draft: Draft): Acceptance {
  const tools = grantable(review, draft).filter((name) => draft.grant?.tools.includes(name));
  return {
    name: review.server,
    digest: review.digest,
    tools: Object.fromEntries(accepted(review, draft)),
    grant: draft.grant && tools.length > 0 ? { ...draft.grant, tools } : undefined,
  };
}

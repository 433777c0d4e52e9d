import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Review, ReviewTool } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { navigate } from "../shell/route";
import { ForeignBlock } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Choice";
import { Search } from "../ui/Field";
import { count, sentence } from "../ui/format";
import { Notice, Problem } from "../ui/Notice";
import { Empty, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { Diff } from "./Diff";
import { type Decision, ReviewItem } from "./ReviewItem";

/** An edit holds only for the definition and the suggestion that it was made on. */
function basis(tool: ReviewTool): string {
  return JSON.stringify([tool.name, tool.definition, tool.policy]);
}

export function ReviewForm({ review, onPoolAdded }: { review: Review; onPoolAdded: () => void }) {
  const pools = useQuery("pool.list", {}, "policy").data?.map(({ name }) => name);
  const server = useQuery("server.list", {}, "policy").data?.find(({ name }) => name === review.server);
  const [edits, setEdits] = useState(new Map<string, Decision>());
  const [search, setSearch] = useState("");
  const action = useAction();

  const decisionOf = (tool: ReviewTool) => edits.get(basis(tool)) ?? { accept: tool.admissible, policy: tool.policy };
  const due = review.tools.filter(({ state }) => state === "new" || state === "changed");
  const found = due.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));
  const eligible = found.filter((tool) => tool.admissible || decisionOf(tool).accept);
  const accepted = due.filter((tool) => decisionOf(tool).accept);
  const unheld = accepted.map(decisionOf).filter(({ policy }) => policy.mcpletType !== "action" && !policy.auth).length;
  const settled = due.length === 0 && review.previous_instructions === undefined && server?.reviewed;

  function decide(tools: ReviewTool[], change: Partial<Decision>) {
    setEdits(new Map([...edits, ...tools.map((tool) => [basis(tool), { ...decisionOf(tool), ...change }] as const)]));
  }

  async function accept() {
    const tools = Object.fromEntries(accepted.map((tool) => [tool.name, decisionOf(tool).policy]));
    await authorize("server.review", { name: review.server, digest: review.digest, tools });
    navigate("servers", review.server);
  }

  if (settled) {
    return (
      <Empty icon={CircleCheck} title="Nothing to review" about="The server offers just what you have reviewed." />
    );
  }
  return (
    <>
      {review.notes.map((note) => (
        <Notice key={note} tone="warn">
          {sentence(note)}
        </Notice>
      ))}
      <Instructions review={review} />
      <Section
        title={count(due.length, "tool to review", "tools to review")}
        actions={
          due.length > 1 && (
            <>
              <Checkbox
                checked={eligible.length > 0 && eligible.every((tool) => decisionOf(tool).accept)}
                onChange={(all) => decide(eligible, { accept: all })}
              >
                Select all
              </Checkbox>
              <Search label="Search tools" value={search} onInput={setSearch} />
            </>
          )
        }
      >
        {found.length > 0 && (
          <ul class="card list" aria-label="Tools">
            {found.map((tool) => (
              <ReviewItem
                key={tool.name}
                tool={tool}
                decision={decisionOf(tool)}
                pools={pools}
                onPoolAdded={onPoolAdded}
                onChange={(change) => decide([tool], change)}
              />
            ))}
          </ul>
        )}
        {found.length === 0 && due.length > 0 && <Empty title="No tool matches" about="Try another word." />}
      </Section>
      <footer class="bar stack tight">
        <Problem message={action.error} />
        <div class="row apart">
          <p class="muted">
            {unheld} will run at once, and {accepted.length - unheld} will wait for you.
          </p>
          <Button look="primary" busy={action.busy} onClick={() => action.run(accept)}>
            {accepted.length > 0 ? `Accept ${count(accepted.length, "tool")}` : "Accept with no tools"}
          </Button>
        </div>
      </footer>
    </>
  );
}

function Instructions({ review: { instructions, previous_instructions: previous } }: { review: Review }) {
  if (!instructions && !previous) return null;
  return (
    <Section
      title={previous ? "Changed instructions" : "Instructions"}
      about="The server gives this text to every model that uses it."
    >
      {previous ? (
        <Diff before={previous} after={instructions} />
      ) : (
        <ForeignBlock text={instructions} label="Text of the instructions" />
      )}
    </Section>
  );
}

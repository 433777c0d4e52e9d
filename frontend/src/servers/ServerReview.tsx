import { useState } from "preact/hooks";
import type { Client, Review } from "../api/types";
import { ReviewGrant } from "../grants/ReviewGrant";
import { ForeignBlock } from "../summary/Foreign";
import { Checkbox } from "../ui/Choice";
import { Search } from "../ui/Field";
import { count } from "../ui/format";
import { Notice, Sentence } from "../ui/Notice";
import { Empty, Section } from "../ui/Screen";
import { Diff } from "./Diff";
import { type Draft, decide, decisionOf, dueTools, grantable } from "./decisions";
import { ReviewItem } from "./ReviewItem";

interface Props {
  review: Review;
  named?: boolean;
  draft: Draft;
  /** Undefined while they load. */
  pools?: string[];
  clients: Client[];
  onChange: (draft: Draft) => void;
  onPoolAdded: () => void;
}

/** One server's part of a ReviewForm. */
export function ServerReview({ review, named, draft, pools, clients, onChange, onPoolAdded }: Props) {
  const [search, setSearch] = useState("");
  const due = dueTools(review);
  const found = due.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));
  const eligible = found.filter((tool) => tool.admissible || decisionOf(draft, tool).accept);
  const tally = count(due.length, "tool to review", "tools to review");

  return (
    <Section
      title={named ? `${review.server}: ${tally}` : tally}
      actions={
        due.length > 1 && (
          <>
            <Checkbox
              checked={eligible.length > 0 && eligible.every((tool) => decisionOf(draft, tool).accept)}
              onChange={(all) => onChange(decide(draft, eligible, { accept: all }))}
            >
              Select all
            </Checkbox>
            <Search label="Search tools" value={search} onInput={setSearch} />
          </>
        )
      }
    >
      {review.notes.map((note) => (
        <Notice key={note} tone="warn">
          <Sentence text={note} />
        </Notice>
      ))}
      <Instructions review={review} />
      {found.length > 0 && (
        <ul class="card list" aria-label="Tools">
          {found.map((tool) => (
            <ReviewItem
              key={tool.name}
              tool={tool}
              decision={decisionOf(draft, tool)}
              pools={pools}
              onPoolAdded={onPoolAdded}
              onChange={(change) => onChange(decide(draft, [tool], change))}
            />
          ))}
        </ul>
      )}
      {found.length === 0 && due.length > 0 && <Empty title="No tool matches" about="Try another word." />}
      <ReviewGrant
        clients={clients}
        tools={grantable(review, draft)}
        grant={draft.grant}
        onChange={(grant) => onChange({ ...draft, grant })}
      />
    </Section>
  );
}

function Instructions({ review: { instructions, previous_instructions: previous } }: { review: Review }) {
  if (!instructions && !previous) return null;
  return (
    <div class="card padded stack tight">
      <p>
        <strong>{previous ? "Changed instructions." : "Instructions."}</strong>{" "}
        <span class="muted">The server gives this text to every model that uses it.</span>
      </p>
      {previous ? (
        <Diff before={previous} after={instructions} />
      ) : (
        <ForeignBlock text={instructions} label="Text of the instructions" />
      )}
    </div>
  );
}

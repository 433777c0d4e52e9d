import { CircleCheck } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Review } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Problem } from "../ui/Notice";
import { Empty } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { acceptance, type Draft, needsReview } from "./decisions";
import { levelOf } from "./policy";
import { ServerReview } from "./ServerReview";

interface Props {
  reviews: Review[];
  /** Heads each review with its server's name. */
  named?: boolean;
  onPoolAdded: (server: string) => void;
  onAccepted: () => void;
  /** Another way on, beside the button that accepts. */
  children?: ComponentChildren;
}

/** The reviews of one or more servers, accepted together under one factor. */
export function ReviewForm({ reviews, named, onPoolAdded, onAccepted, children }: Props) {
  const pools = useQuery("pool.list", {}, "policy").data?.map(({ name }) => name);
  const clients = useQuery("client.list", {}, "policy").data ?? [];
  const [drafts, setDrafts] = useState(new Map<string, Draft>());
  const action = useAction();

  const due = reviews.filter(needsReview);
  const acceptances = due.map((review) => acceptance(review, drafts.get(review.server) ?? {}));
  const policies = acceptances.flatMap(({ tools }) => Object.values(tools));
  const unheld = policies.filter((policy) => levelOf(policy) === "none").length;
  const granted = acceptances.flatMap(({ grant }) => grant?.tools ?? []).length;

  async function accept() {
    const [only, ...more] = acceptances;
    if (only && more.length === 0) await authorize("server.review", only);
    else await authorize("server.review_all", { reviews: acceptances });
    onAccepted();
  }

  if (due.length === 0) {
    return (
      <Empty icon={CircleCheck} title="Nothing to review" about="The server offers just what you have reviewed." />
    );
  }
  return (
    <>
      {due.map((review) => (
        <ServerReview
          key={review.server}
          review={review}
          named={named}
          draft={drafts.get(review.server) ?? {}}
          pools={pools}
          clients={clients}
          onChange={(draft) => setDrafts(new Map(drafts).set(review.server, draft))}
          onPoolAdded={() => onPoolAdded(review.server)}
        />
      ))}
      <footer class="bar stack tight">
        <Problem message={action.error} />
        <div class="row">
          <p class="muted">
            {unheld || "None"} will run at once, and {policies.length - unheld || "none"} will wait for you
            {granted > 0 && ` (${granted} with a grant)`}.
          </p>
          <span class="spacer" />
          {children}
          <Button look="primary" busy={action.busy} onClick={() => action.run(accept)}>
            {policies.length > 0 ? `Accept ${count(policies.length, "tool")}` : "Accept with no tools"}
            {due.length > 1 && ` of ${due.length} servers`}
          </Button>
        </div>
      </footer>
    </>
  );
}

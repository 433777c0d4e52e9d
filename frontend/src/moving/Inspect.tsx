import { needsReview } from "../servers/decisions";
import { StartFailure } from "../servers/Failure";
import { ReviewForm } from "../servers/ReviewForm";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Badge, Progress } from "../ui/Notice";
import { type Inspection, useInspections } from "./useInspections";

/** Starts the imported servers, and has the owner review all that connect. */
export function Inspect({ servers, onDone }: { servers: string[]; onDone: () => void }) {
  const { inspections, retry } = useInspections(servers);
  const reviews = inspections.flatMap(({ review }) => (review && needsReview(review) ? [review] : []));
  const waiting = inspections.filter(({ state }) => state !== "done").length;
  const note = waiting > 0 && <Progress>Waiting for {count(waiting, "server")}</Progress>;
  return (
    <>
      {inspections.length > 0 && (
        <ul class="card list" aria-label="Connections">
          {inspections.map((inspection) => (
            <Item key={inspection.name} inspection={inspection} onRetry={() => retry(inspection.name)} />
          ))}
        </ul>
      )}
      {reviews.length > 0 ? (
        <ReviewForm reviews={reviews} named onPoolAdded={retry} onAccepted={onDone}>
          {note}
        </ReviewForm>
      ) : (
        <footer class="bar row">
          {note || <p class="muted">There is nothing to review.</p>}
          <span class="spacer" />
          <Button look={waiting > 0 ? "quiet" : "primary"} onClick={onDone}>
            {waiting > 0 ? "Review later" : "Continue"}
          </Button>
        </footer>
      )}
    </>
  );
}

function Item({
  inspection: { name, state, review, error },
  onRetry,
}: {
  inspection: Inspection;
  onRetry: () => void;
}) {
  return (
    <li class="padded stack tight">
      <div class="row">
        <strong>{name}</strong>
        <span class="spacer" />
        {state === "queued" && <span class="muted">Waiting its turn</span>}
        {state === "starting" && <Progress>Starting. The first time can take a minute.</Progress>}
        {state === "done" && review && (
          <Badge tone="good">
            {needsReview(review) ? `Connected, ${count(review.tools.length, "tool")}` : "Already reviewed"}
          </Badge>
        )}
        {error && (
          <Button label={`Try ${name} again`} onClick={onRetry}>
            Try again
          </Button>
        )}
      </div>
      {error && <StartFailure name={name} error={error} onSignedIn={onRetry} />}
    </li>
  );
}

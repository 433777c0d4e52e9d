import { useEffect, useState } from "preact/hooks";
import { Foreign, ForeignBlock } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import type { Offer } from "./offers";

/** A view knows when the owner is about to click, so the button waits this many milliseconds. */
const pause = 600;

/** Asks before a link is opened or a file saved. It is no dialog, which a view could raise over a confirmation. */
export function OfferBar({ server, offer }: { server: string; offer: Offer }) {
  const action = useAction();
  const [settled, setSettled] = useState<Offer>();
  useEffect(() => {
    action.clear();
    const timer = setTimeout(() => setSettled(offer), pause);
    return () => clearTimeout(timer);
  }, [offer]);
  const links = offer.items.filter((item) => "url" in item).length;
  const verb = links === 0 ? "Save" : links === offer.items.length ? "Open" : "Open and save";

  return (
    <section class="stack tight" aria-label={`Request from the view of ${server}`} aria-live="polite">
      {offer.items.map((item, i) =>
        "url" in item ? (
          <div key={i}>
            <p>
              Open a page of <strong>{item.url.host}</strong> in your browser?
            </p>
            <ForeignBlock text={item.url.href} label="Address" />
          </div>
        ) : (
          <p key={i}>
            Save <Foreign text={item.name} /> ({count(sizeOf(item.data), "byte")}) in your Downloads folder?
          </p>
        ),
      )}
      <div class="row">
        <Button look="primary" disabled={settled !== offer} busy={action.busy} onClick={() => action.run(offer.accept)}>
          {verb}
        </Button>
        <Button onClick={offer.decline}>Decline</Button>
        <Problem message={action.error} />
      </div>
    </section>
  );
}

function sizeOf(base64: string): number {
  return Math.floor((base64.replace(/={1,2}$/, "").length * 3) / 4);
}

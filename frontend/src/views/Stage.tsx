import { CircleCheck } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DisplayMode, OpenView } from "../api/types";
import { Held } from "../confirmations/Held";
import { beforeLeaving } from "../shell/route";
import { Foreign } from "../summary/Foreign";
import { Notice } from "../ui/Notice";
import { Chrome } from "./Chrome";
import { contextOf, maxHeight, onSurroundings } from "./context";
import type { Call } from "./feed";
import { Guest, type Hosting } from "./guest";
import { answering, watchFrame } from "./keyboard";
import { OfferBar } from "./OfferBar";
import { followArea, modeOf, place } from "./place";

interface Props {
  view: OpenView;
  call: Call;
  start: DisplayMode;
  onMessage?: (text: string) => void;
  onEnd: Hosting["onEnd"];
}

/** A running view. A frame that is moved loads again, so a change of mode changes only its style. */
export function Stage(props: Props) {
  const { view, call, start } = props;
  const { id, server } = view;
  const latest = useRef(props);
  latest.current = props;
  const box = useRef<HTMLElement>(null);
  const frame = useRef<HTMLIFrameElement>(null);
  const ownerChose = useRef(false);
  const [guest, setGuest] = useState<Guest>();
  const mode = modeOf(id, box.current);
  const feed = guest?.feed.value;

  function tell(to = guest) {
    if (!frame.current) return;
    const context = contextOf(view, modeOf(id, box.current), frame.current);
    // A frame whose scheme differs from its parent's is painted opaque.
    frame.current.contentDocument?.documentElement?.style.setProperty("color-scheme", context.theme ?? "");
    to?.setContext(context);
  }

  useLayoutEffect(() => {
    if (!box.current || !frame.current) return;
    const element = frame.current;
    place(id, start);
    const guest: Guest = new Guest(view, contextOf(view, modeOf(id, box.current), element), {
      onEnd: (problem, lasting) => latest.current.onEnd(problem, lasting),
      onMessage:
        props.onMessage &&
        ((text) => {
          if (answering.peek()) return false; // the composer might take the keyboard
          latest.current.onMessage?.(text);
          return true;
        }),
      onMode(wanted) {
        // The owner's choice stands until they use the view again.
        const may = !ownerChose.current || document.activeElement === element;
        if (may && guest.modes.peek().includes(wanted)) place(id, wanted);
        return modeOf(id, box.current);
      },
    });
    guest.start(element);
    setGuest(guest);
    const theft = `the view of ${server} took the keyboard while you were answering, so it was closed`;
    const cleanups = [
      followArea(box.current),
      onSurroundings(element, () => tell(guest)),
      watchFrame(element, () => latest.current.onEnd(theft)),
      beforeLeaving(() => guest.close()),
    ];
    return () => {
      for (const cleanup of cleanups) cleanup();
      guest.drop();
      place(id, "inline");
    };
  }, []);

  const modes = guest?.modes.value ?? [];
  useLayoutEffect(() => {
    if (guest && !modes.includes(mode)) place(id, "inline");
    else tell();
  }, [feed, mode]);

  useEffect(() => feed?.(call), [feed, call.partialInput, call.input, call.result, call.cancelled]);

  function choose(wanted: DisplayMode) {
    ownerChose.current = true;
    place(id, wanted);
  }

  const height = Math.min(guest?.height.value ?? 320, maxHeight);
  return (
    <section
      ref={box}
      class={`view card ${mode}`}
      aria-label={`View of ${server}`}
      aria-busy={!feed}
      onKeyDown={(event) => event.key === "Escape" && choose("inline")}
    >
      {guest && <Asking guest={guest} server={server} />}
      <Chrome
        view={view}
        ready={Boolean(feed)}
        modes={modes.filter((each) => each !== mode)}
        log={guest?.log.value ?? []}
        onMode={choose}
        onClose={() => guest?.close()}
      />
      <div key="frame" class="view-frame" style={{ "--height": `${height}px` }}>
        <iframe ref={frame} title={`View of ${server}`} inert={Boolean(answering.value)} />
      </div>
    </section>
  );
}

/** What a view waits for the owner to answer. It is above the strip, where the view can neither draw its like nor move it. */
function Asking({ guest: { requests, offers }, server }: { guest: Guest; server: string }) {
  const ref = useRef<HTMLDivElement>(null);
  const [held, ...later] = Object.values(requests.held.value);
  const offer = offers.current.value;
  useEffect(() => {
    const box = ref.current;
    if (!box || !(held || offer)) return;
    // A held call's card is drawn only once it has been fetched.
    const observer = new ResizeObserver(() => answering.peek() || box.scrollIntoView({ block: "nearest" }));
    observer.observe(box);
    return () => observer.disconnect();
  }, [held, offer]);
  return (
    <div ref={ref} class="view-asking stack tight">
      {held && <Held id={held} stay />}
      {later.length > 0 && <p class="about">{later.length} more of this view’s calls will be shown after this one.</p>}
      {offer && <OfferBar server={server} offer={offer} />}
      {offers.saved.value.map((path) => (
        <Notice key={path} tone="good" icon={CircleCheck}>
          Saved as <Foreign text={path} />
        </Notice>
      ))}
    </div>
  );
}

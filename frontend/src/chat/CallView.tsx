import { AppWindow } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ChatCall } from "../api/types";
import { Button } from "../ui/Button";
import { View } from "../views/View";
import { propose } from "./drafts";

interface Props {
  source: { server: string; tool: string; chat: string };
  call: ChatCall;
  /** It was made while the chat was on screen. */
  fresh: boolean;
}

/** A call's view. That of an earlier call loads once it is in sight, and starts in line. */
export function CallView({ source, call, fresh }: Props) {
  const [live] = useState(fresh);
  const [wanted, setWanted] = useState(live);
  const place = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!place.current) return;
    const observer = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && setWanted(true));
    observer.observe(place.current);
    return () => observer.disconnect();
  }, [wanted]);

  if (!wanted)
    return (
      <div ref={place} class="unloaded">
        <Button look="quiet" icon={AppWindow} onClick={() => setWanted(true)}>
          Show the view
        </Button>
      </div>
    );
  // The model's suggestion may be the last thing that it writes, and a view takes its mode as it starts.
  const mode = live ? call.display : "inline";
  return (
    <View
      key={mode}
      source={source}
      mode={mode}
      {...(call.state === "streaming" ? { partialInput: call.input } : { input: call.input })}
      result={call.result}
      textShown={call.type === "prepare"}
      onMessage={(text) => propose(source.chat, source.tool, text)}
    />
  );
}

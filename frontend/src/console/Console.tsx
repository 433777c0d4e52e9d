import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/session";
import type { Confirmation, ToolReply } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Card } from "../confirmations/Card";
import { useAttempt } from "../factor/useAttempt";
import { levelOf } from "../servers/policy";
import { href, takeLeave } from "../shell/route";
import { Foreign, ForeignBlock } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Notice";
import { Loaded, Screen } from "../ui/Screen";
import { View } from "../views/View";
import { Arguments } from "./Arguments";
import { Reply } from "./Reply";

interface Props {
  server: string;
  name: string;
  /** Every held call, this screen's among them. */
  held: Confirmation[];
}

/** Calls one tool as the owner, through the gate. */
export function Console({ server, name, held }: Props) {
  const shown = useQuery("tool.show", { server, name });
  const tool = useQuery("tool.list", {}, "policy").data?.find((each) => each.server === server && each.name === name);
  const [reply, setReply] = useState<ToolReply>();
  const [latest, setLatest] = useState<{ number: number; input: string }>();
  const attempt = useAttempt();
  const outcome = useRef<HTMLDivElement>(null);

  // A call that was stopped leaves its confirmation open, and only a repeat of it is waiting again.
  const own = held.filter((each) => each.caller === "owner" && each.server === server && each.tool === name);
  const confirmation = own.findLast(({ waiting }) => waiting || !attempt.busy);

  useEffect(() => {
    if (reply || confirmation) outcome.current?.scrollIntoView({ block: "nearest" });
  }, [reply, confirmation?.id]);

  function run(json: string) {
    attempt.run(async (options) => {
      await takeLeave(); // of the last call's view
      setReply(undefined);
      setLatest({ number: (latest?.number ?? 0) + 1, input: json });
      setReply(await call("tool.call", { server, name, arguments: json }, options));
    });
  }

  return (
    <Screen
      title={
        <>
          Try <Foreign text={name} />
        </>
      }
      about="This is a real call. It takes the same path as a client’s, and is recorded."
      back={{ href: href("servers", server), label: server }}
    >
      {tool?.description && (
        <div class="quote">
          <p class="caption">The server says</p>
          <ForeignBlock text={tool.description} label="Description" />
        </div>
      )}
      <Loaded query={shown}>
        {({ input_schema }) => (
          <Arguments schema={input_schema} busy={attempt.busy} onRun={run}>
            {attempt.busy ? (
              <Button look="quiet" onClick={attempt.cancel}>
                Stop waiting
              </Button>
            ) : (
              tool && levelOf(tool.policy) !== "none" && <p class="about">It runs after you confirm it.</p>
            )}
            <Problem message={attempt.error} />
          </Arguments>
        )}
      </Loaded>
      <div ref={outcome} class="stack loose">
        {confirmation && <Card key={confirmation.id} confirmation={confirmation} focus={attempt.busy} />}
        {tool?.view && latest && (
          <View
            key={latest.number}
            source={{ server, tool: name }}
            mode="inline"
            input={latest.input}
            result={reply?.result}
            cancelled={!reply && !attempt.busy}
            textShown
          />
        )}
        {reply && <Reply reply={reply} />}
      </div>
    </Screen>
  );
}

import { Power } from "lucide-preact";
import { useState } from "preact/hooks";
import { quit } from "../api/session";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Section } from "../ui/Screen";

export function Quit() {
  const [asking, setAsking] = useState(false);
  return (
    <Section
      title="Quit"
      about="Closing this window leaves Wicket running for your clients."
      actions={
        <Button icon={Power} onClick={() => setAsking(true)}>
          Quit Wicket
        </Button>
      }
    >
      {asking && (
        <FormDialog title="Quit Wicket?" verb="Quit" danger onSubmit={quit} onClose={() => setAsking(false)}>
          <p>
            Its servers stop, and calls that wait for you are not run. A client that runs <code>wicket connect</code>{" "}
            can start it again, locked.
          </p>
        </FormDialog>
      )}
    </Section>
  );
}

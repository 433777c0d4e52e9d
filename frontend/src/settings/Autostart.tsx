import { Power } from "lucide-preact";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Notice";
import { Loaded, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";

export function Autostart() {
  const state = useQuery("autostart.get", {});
  const action = useAction();

  async function set(on: boolean) {
    await authorize("autostart.set", { on });
    state.reload();
  }

  return (
    <Section title="Start at login">
      <Loaded query={state}>
        {(on) => (
          <div class="card item">
            <span class="tile">
              <Power aria-hidden />
            </span>
            <div class="body">
              <strong>Start Wicket when you log in</strong>
              <span class="muted small" role="status">
                {on
                  ? "On. Wicket starts hidden, and locked unless the keychain unlocks it."
                  : "Off. Wicket starts when you open it, or when a client needs it."}
              </span>
              <Problem message={action.error} />
            </div>
            <Button busy={action.busy} onClick={() => action.run(() => set(!on))}>
              {on ? "Don’t start at login" : "Start at login"}
            </Button>
          </div>
        )}
      </Loaded>
    </Section>
  );
}

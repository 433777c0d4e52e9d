import { LockKeyhole } from "lucide-preact";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Notice";
import { Loaded, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";

export function Keychain() {
  const state = useQuery("keychain.get", {}, "policy");
  const action = useAction();
  return (
    <Section title="Keychain">
      <Loaded query={state}>
        {(on) => (
          <div class="card item">
            <span class="tile">
              <LockKeyhole aria-hidden />
            </span>
            <div class="body">
              <strong>Unlock from the system’s keychain</strong>
              <span class="muted small" role="status">
                {on
                  ? "On. Wicket starts unlocked, unless you locked it. Any program that can read your keychain can open the vault."
                  : "Off. Each time Wicket starts, nothing runs until you give the passphrase."}
              </span>
              <Problem message={action.error} />
            </div>
            <Button
              busy={action.busy}
              onClick={() => action.run(() => authorize(on ? "keychain.off" : "keychain.on", {}))}
            >
              {on ? "Turn off" : "Turn on"}
            </Button>
          </div>
        )}
      </Loaded>
    </Section>
  );
}

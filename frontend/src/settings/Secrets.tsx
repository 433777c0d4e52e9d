import { Hash, RectangleEllipsis } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Factors } from "../api/types";
import { authorize } from "../factor/authorize";
import { useNewSecret } from "../factor/useNewSecret";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Problem } from "../ui/Notice";
import { Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";

const pinStates = {
  unset: "Not set. A PIN confirms calls, and never unlocks the vault.",
  set: "Set. It confirms calls, and never unlocks the vault.",
  disabled: "Disabled after five wrong tries, until you give your passphrase.",
};

type Noun = "PIN" | "passphrase";

/** The factors that the owner types. */
export function Secrets({ pin }: Pick<Factors, "pin">) {
  const [choosing, setChoosing] = useState<Noun>();
  const [changed, setChanged] = useState<Noun>();
  const removal = useAction();
  return (
    <Section title="PIN and passphrase">
      <ul class="card list">
        <li class="item">
          <span class="tile">
            <Hash aria-hidden />
          </span>
          <div class="body">
            <strong>PIN</strong>
            <span class={pin === "disabled" ? "warning small" : "muted small"} role="status">
              {changed === "PIN" && pin === "set" ? "Your new PIN is set." : pinStates[pin]}
            </span>
            <Problem message={removal.error} />
          </div>
          <div class="row">
            {pin !== "unset" && (
              <Button look="quiet" busy={removal.busy} onClick={() => removal.run(() => authorize("pin.remove", {}))}>
                Remove PIN
              </Button>
            )}
            <Button onClick={() => setChoosing("PIN")}>{pin === "unset" ? "Set PIN" : "Change PIN"}</Button>
          </div>
        </li>
        <li class="item">
          <span class="tile">
            <RectangleEllipsis aria-hidden />
          </span>
          <div class="body">
            <strong>Passphrase</strong>
            <span class="muted small" role="status">
              {changed === "passphrase" ? "Your new passphrase is set." : "It encrypts the vault and unlocks Wicket."}
            </span>
          </div>
          <Button onClick={() => setChoosing("passphrase")}>Change passphrase</Button>
        </li>
      </ul>
      {choosing && (
        <Choose noun={choosing} onChanged={() => setChanged(choosing)} onClose={() => setChoosing(undefined)} />
      )}
    </Section>
  );
}

function Choose({ noun, onChanged, onClose }: { noun: Noun; onChanged: () => void; onClose: () => void }) {
  const { value, fields, check } = useNewSecret(noun, { label: `New ${noun}` });

  async function save() {
    if (!check()) return false;
    await (noun === "PIN" ? authorize("pin.set", { pin: value }) : authorize("passphrase.set", { passphrase: value }));
    return onChanged();
  }

  return (
    <FormDialog title={`Choose a ${noun}`} verb="Save" onSubmit={save} onClose={onClose}>
      {fields}
      <p class="about">You then confirm with a passkey or your current passphrase.</p>
    </FormDialog>
  );
}

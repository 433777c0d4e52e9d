import { Fingerprint } from "lucide-preact";
import { call } from "../api/session";
import { useT } from "../language/translate";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Notice";
import { authorize } from "./authorize";
import { PasskeyWait } from "./PasskeyWait";
import { useAttempt } from "./useAttempt";

interface Props {
  /** Authorizes the enrolment, where the owner has only just given it. */
  passphrase?: string;
  focus?: boolean;
}

/** Enrols the owner's first passkey in one click. */
export function AddPasskey({ passphrase, focus }: Props) {
  const t = useT();
  const attempt = useAttempt();
  const input = { name: "My passkey" };

  function add() {
    attempt.run((options) =>
      passphrase
        ? call("passkey.add", input, {
            ...options,
            factor: { kind: "passphrase", secret: passphrase, locale: t.language },
          })
        : authorize("passkey.add", input),
    );
  }

  if (attempt.page) return <PasskeyWait page={attempt.page} onCancel={attempt.cancel} />;
  return (
    <div class="stack tight start">
      <Button look="primary" icon={Fingerprint} busy={attempt.busy} focus={focus} onClick={add}>
        {t("Add a passkey")}
      </Button>
      <Problem message={attempt.error} />
    </div>
  );
}

import { Smartphone } from "lucide-preact";
import { useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { CodeField } from "../factor/CodeField";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Problem } from "../ui/Notice";
import { Loaded, Section } from "../ui/Screen";
import { useAction } from "../ui/useAction";

export function Authenticator({ enrolled }: { enrolled: boolean }) {
  const [enrolling, setEnrolling] = useState(false);
  const removal = useAction();
  return (
    <Section title="Authenticator app">
      <div class="card item">
        <span class="tile">
          <Smartphone aria-hidden />
        </span>
        <div class="body">
          <strong>One-time codes</strong>
          <span class="muted small" role="status">
            {enrolled ? "Set up." : "Not set up."} A form that cannot be undone asks for a code beside your PIN or
            passkey.
          </span>
          <Problem message={removal.error} />
        </div>
        <div class="row">
          {enrolled && (
            <Button look="quiet" busy={removal.busy} onClick={() => removal.run(() => authorize("totp.remove", {}))}>
              Remove app
            </Button>
          )}
          <Button onClick={() => setEnrolling(true)}>{enrolled ? "Replace app" : "Set up an app"}</Button>
        </div>
      </div>
      {enrolling && <Enrol onClose={() => setEnrolling(false)} />}
    </Section>
  );
}

function Enrol({ onClose }: { onClose: () => void }) {
  const offer = useQuery("totp.offer", {});
  const [code, setCode] = useState("");
  const save = () => authorize("totp.set", { secret: offer.data?.secret ?? "", code });
  return (
    <FormDialog title="Set up an authenticator app" verb="Save" onSubmit={save} onClose={onClose}>
      <Loaded query={offer}>
        {({ qr, secret }) => (
          <>
            <p>Scan this with the app on your phone, then type the code that it shows.</p>
            <figure class="qr">
              <img src={qr} alt="QR code of the key" width={246} height={246} />
              <figcaption class="about">
                Or type this key: <code class="whole">{secret}</code>
              </figcaption>
            </figure>
            <CodeField focus value={code} onInput={setCode} />
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}

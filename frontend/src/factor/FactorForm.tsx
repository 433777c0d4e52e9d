import { Fingerprint } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Options } from "../api/request";
import type { FactorKind } from "../api/types";
import { useT } from "../language/translate";
import { Button } from "../ui/Button";
import { Segments } from "../ui/Choice";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Notice";
import { PasskeyWait } from "./PasskeyWait";
import { useAttempt } from "./useAttempt";

export const factorNames = { passkey: "Passkey", pin: "PIN", passphrase: "Passphrase" } as const;

interface Props {
  /** Best first, and at least one. */
  factors: FactorKind[];
  /** Takes the keyboard when it appears. */
  focus: boolean;
  /** A field to fill in beside the factor. */
  also?: ComponentChildren;
  onFactor: (options: Options) => Promise<unknown>;
  /** The button that says no. */
  children: ComponentChildren;
}

/** Asks for one of the offered factors. */
export function FactorForm({ factors, focus, also, onFactor, children }: Props) {
  const t = useT();
  const [chosen, setChosen] = useState<FactorKind>();
  const [typed, setTyped] = useState<{ kind: FactorKind; secret: string }>();
  const attempt = useAttempt();
  const input = useRef<HTMLInputElement>(null);
  const kind = (chosen && factors.includes(chosen) ? chosen : factors[0]) ?? "passkey";
  const secret = typed?.kind === kind ? typed.secret : "";
  // After the owner's own attempt, the keyboard returns to where it was.
  const [tried, setTried] = useState(false);
  const focused = (focus || tried) && !attempt.page;

  useEffect(() => {
    if (focused) input.current?.focus({ preventScroll: true });
  }, [focused]);
  // A click on a factor goes on to its field. Arrow keys stay among the factors.
  useEffect(() => {
    if (chosen && !document.activeElement?.matches(":focus-visible")) input.current?.focus({ preventScroll: true });
  }, [chosen]);
  // Along with the error, and not a frame later, when the owner may have moved on to another field.
  useLayoutEffect(() => {
    if (attempt.error) input.current?.select();
  }, [attempt.error]);

  function submit() {
    setTried(true);
    attempt.run((options) => onFactor({ ...options, factor: { kind, secret, locale: t.language } }));
  }

  const prompt = kind === "pin" ? t("Your PIN") : t("Your passphrase");
  if (attempt.page) return <PasskeyWait page={attempt.page} onCancel={attempt.cancel} />;
  return (
    <Form class="factor stack tight" onSubmit={submit}>
      {also}
      {factors.length > 1 && (
        <Segments
          label={t("Confirm with")}
          value={kind}
          options={factors.map((value) => ({ value, label: t(factorNames[value]) }))}
          onChange={(value) => {
            setChosen(value);
            attempt.clear();
          }}
        />
      )}
      <div class="row">
        {kind !== "passkey" && (
          <input
            ref={input}
            type="password"
            aria-label={prompt}
            placeholder={prompt}
            aria-invalid={Boolean(attempt.error)}
            autocomplete="off"
            required
            value={secret}
            onInput={(event) => setTyped({ kind, secret: event.currentTarget.value })}
          />
        )}
        <Button
          submit
          look="primary"
          icon={kind === "passkey" ? Fingerprint : undefined}
          busy={attempt.busy}
          focus={focused && kind === "passkey" && (tried || !chosen)}
        >
          {kind === "passkey" ? t("Confirm with passkey") : t("Confirm")}
        </Button>
        <span class="spacer" />
        {children}
      </div>
      <Problem message={attempt.error} />
    </Form>
  );
}

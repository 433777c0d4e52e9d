import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Options } from "../api/request";
import type { FactorKind, Factors } from "../api/types";
import { useQuery } from "../api/useQuery";
import { CodeField } from "../factor/CodeField";
import { FactorForm } from "../factor/FactorForm";
import { useT } from "../language/translate";
import { href } from "../shell/route";
import { Notice } from "../ui/Notice";
import { Loaded } from "../ui/Screen";

interface Props {
  /** A code from the authenticator app is needed as well. */
  withCode: boolean;
  onProof: (options: Options, totp?: string) => Promise<unknown>;
  /** The buttons that say no. */
  children: ComponentChildren;
}

function usable({ passkeys, pin }: Factors): FactorKind[] {
  const ready = { passkey: passkeys.length > 0, pin: pin === "set", passphrase: true };
  return (["passkey", "pin", "passphrase"] as const).filter((kind) => ready[kind]);
}

/** Asks for the factors of a form that a click does not confirm. */
export function Proof({ withCode, onProof, children }: Props) {
  const t = useT();
  const query = useQuery("factor.list", {}, "policy");
  const [code, setCode] = useState("");
  return (
    <Loaded query={query}>
      {(factors) =>
        withCode && !factors.totp ? (
          <>
            <Notice tone="warn">
              {t("This needs a code from an authenticator app, and you have none yet.")}{" "}
              <a href={href("settings")}>{t("Add one in Settings.")}</a>
            </Notice>
            <div class="row end">{children}</div>
          </>
        ) : (
          <FactorForm
            factors={usable(factors)}
            focus={false}
            also={withCode && <CodeField value={code} onInput={setCode} />}
            onFactor={(options) => onProof(options, code)}
          >
            {children}
          </FactorForm>
        )
      }
    </Loaded>
  );
}

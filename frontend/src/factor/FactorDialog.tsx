import { ownersLanguage } from "../language/language";
import { Spoken, translator } from "../language/translate";
import { AnswerBar } from "../summary/AnswerBar";
import { Summary } from "../summary/Summary";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { challenge } from "./authorize";
import { FactorForm } from "./FactorForm";

/** The one dialog in which `authorize` asks for a factor. */
export function FactorDialog() {
  if (!challenge.value) return null;
  const { need, attempt, cancel } = challenge.value;
  const t = translator(ownersLanguage());
  return (
    <Spoken.Provider value={t.language}>
      <Dialog
        title={need.summary ? t.host(need.summary.title) : t("Confirm this change")}
        wide={(need.summary?.rows.length ?? 0) > 4}
        onClose={cancel}
      >
        {need.summary && <Summary summary={need.summary} />}
        <AnswerBar>
          {need.factors?.length ? (
            <FactorForm factors={need.factors} focus onFactor={attempt}>
              <Button onClick={cancel}>{t("Cancel")}</Button>
            </FactorForm>
          ) : (
            <Notice tone="warn">{t("This needs a passkey. Add one in Settings, then try again.")}</Notice>
          )}
        </AnswerBar>
      </Dialog>
    </Spoken.Provider>
  );
}

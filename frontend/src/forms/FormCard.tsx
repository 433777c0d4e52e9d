import { Languages } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { OpenForm } from "../api/types";
import { Countdown } from "../confirmations/Countdown";
import { type Language, languageOf, languages, ownersLanguage } from "../language/language";
import { Spoken, translator } from "../language/translate";
import { FormEnding } from "./FormEnding";
import { Steps } from "./Steps";

interface Props {
  form: OpenForm;
  /** The host lists it no more, and `form` is how it last stood. */
  ended: boolean;
  /** The owner came here to answer it, so it takes the keyboard. */
  focus: boolean;
  /** What to offer once it has ended. */
  children?: ComponentChildren;
}

// With no theme of its own, a form is in the owner's.
const suggested = { "": undefined, system: undefined, light: "light", dark: "dark", high_contrast: "contrast" };

/** One form. Key it by id, so that nothing typed for one reaches another. */
export function FormCard({ form, ended, focus, children }: Props) {
  const [chosen, setChosen] = useState<Language>();
  const [unanswered, setUnanswered] = useState(0);
  const [reply, setReply] = useState<{ detail?: string }>();
  const titleId = useId();
  const language = chosen ?? languageOf(form.locale) ?? ownersLanguage();
  const t = translator(language);

  // The list can change before the reply to an answer comes. The steps stay until then, or its request would be cut off.
  async function answer<T extends { detail: string } | null>(request: Promise<T>) {
    setUnanswered((n) => n + 1);
    try {
      const result = await request;
      setReply({ detail: result?.detail });
      return result;
    } finally {
      setUnanswered((n) => n - 1);
    }
  }

  return (
    <Spoken.Provider value={language}>
      <article
        class="card confirmation form"
        lang={language}
        data-theme={suggested[form.theme]}
        aria-labelledby={titleId}
        onClickCapture={ignoreSecondClick}
      >
        <header>
          <h2 id={titleId}>{t.host(form.title)}</h2>
          <div class="row muted small">
            <label class="language">
              <Languages aria-hidden />
              <select
                aria-label={t("Language")}
                value={language}
                onChange={(event) => setChosen(event.currentTarget.value as Language)}
              >
                {Object.entries(languages).map(([tag, name]) => (
                  <option key={tag} value={tag} lang={tag}>
                    {name}
                  </option>
                ))}
              </select>
            </label>
            {!ended && <Countdown until={form.expires} />}
          </div>
        </header>
        {ended && unanswered === 0 ? (
          <FormEnding form={form} detail={reply?.detail} answered={Boolean(reply)}>
            {children}
          </FormEnding>
        ) : (
          <Steps form={form} focus={focus} answer={answer} />
        )}
      </article>
    </Spoken.Provider>
  );
}

/** Each step's button is where the last one's was, so a double click would take a step unread. */
function ignoreSecondClick(event: MouseEvent) {
  if (event.detail < 2 || !(event.target as Element).closest(".primary")) return;
  event.preventDefault();
  event.stopPropagation();
}

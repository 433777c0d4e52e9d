import { preference } from "../ui/preference";

export const languages = { en: "English", es: "Español", fr: "Français", pt: "Português" };
export type Language = keyof typeof languages;

export const languageChoices = { system: "System", ...languages };
export const languageChoice = preference("language", languageChoices);

/** The language of a tag such as pt-BR, if Wicket speaks it. */
export function languageOf(tag = ""): Language | undefined {
  const [name = ""] = tag.toLowerCase().split("-");
  return Object.hasOwn(languages, name) ? (name as Language) : undefined;
}

/** The one that the owner chose, or else the system's. */
export function ownersLanguage(): Language {
  return [languageChoice.value, ...navigator.languages].map(languageOf).find(Boolean) ?? "en";
}

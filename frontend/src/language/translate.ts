// The catalogues are keyed by the English phrase, with {name} for a value. The terminal reads them too.

import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import es from "./es.json";
import fr from "./fr.json";
import type { Language } from "./language";
import pt from "./pt.json";

export type Phrase = keyof typeof es;

const catalogues: Partial<Record<Language, Record<Phrase, string>>> = { es, fr, pt };

type Names<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never;
type Values<Text, Value> = [Names<Text>] extends [never] ? [] : [Record<Names<Text>, Value>];

const placeholder = /\{(\w+)\}/g;

/** The phrases that the host sends with their values filled in. */
const filledByHost: Phrase[] = [
  "{caller} asks to use {server}",
  "{caller} asks to run a command with your secrets",
  "wrong PIN; {left} of {all} tries left",
];

export function translator(language: Language) {
  const catalogue = catalogues[language];

  function fill<Value>(phrase: Phrase, values: Record<string, Value> = {}) {
    return (catalogue?.[phrase] ?? phrase).split(placeholder).map((piece, i) => (i % 2 ? values[piece] : piece));
  }

  function t<P extends Phrase>(phrase: P, ...[values]: Values<P, string | number>): string {
    return fill(phrase, values).join("");
  }

  /** A phrase whose values are elements. */
  function parts<P extends Phrase>(phrase: P, ...[values]: Values<P, ComponentChildren>): ComponentChildren {
    return fill<ComponentChildren>(phrase, values);
  }

  /** Words that came from the host. Those that no catalogue has stay as they are. Never for a caller's or a server's. */
  function host(text: string): string {
    if (Object.hasOwn(es, text)) return catalogue?.[text as Phrase] ?? text;
    for (const phrase of filledByHost) {
      const values = new RegExp(`^${phrase.replace(placeholder, "(?<$1>\\S+)")}$`).exec(text)?.groups;
      if (values) return fill(phrase, values).join("");
    }
    return text;
  }

  return Object.assign(t, { language, parts, host });
}

/** The language of a part of the page, whose element must carry it as `lang`. The rest is in English. */
export const Spoken = createContext<Language>("en");

export function useT() {
  return translator(useContext(Spoken));
}

import { effect } from "@preact/signals";
import { preference } from "./preference";

export const themes = { system: "System", light: "Light", dark: "Dark", contrast: "High contrast" };

export const theme = preference("theme", themes);

/** Keeps the page in the chosen theme, or in the system's as that changes. */
export function followTheme() {
  const contrast = matchMedia("(prefers-contrast: more)");
  const dark = matchMedia("(prefers-color-scheme: dark)");
  function apply() {
    const system = contrast.matches ? "contrast" : dark.matches ? "dark" : "light";
    document.documentElement.dataset.theme = theme.value === "system" ? system : theme.value;
  }
  effect(apply);
  contrast.addEventListener("change", apply);
  dark.addEventListener("change", apply);
}

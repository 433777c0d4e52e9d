import { effect, signal } from "@preact/signals";

export const themes = { system: "System", light: "Light", dark: "Dark", contrast: "High contrast" };
export type Theme = keyof typeof themes;

const key = "wicket.theme";
const theme = signal<Theme>(stored());

function stored(): Theme {
  try {
    const name = localStorage.getItem(key);
    return name && Object.hasOwn(themes, name) ? (name as Theme) : "system";
  } catch {
    return "system";
  }
}

export function currentTheme(): Theme {
  return theme.value;
}

export function chooseTheme(choice: Theme) {
  theme.value = choice;
  try {
    localStorage.setItem(key, choice);
  } catch {
    // Where storage is blocked, the choice lasts until the page closes.
  }
}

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

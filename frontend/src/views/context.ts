import type { McpUiHostContext, McpUiStyles } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { DisplayMode, OpenView } from "../api/types";
import { languageChoice } from "../language/language";
import { allModes } from "./place";

/** The tallest that a view is drawn in line, in pixels. */
export const maxHeight = 720;

/** The protocol's style variables, and the design token that each takes its value from. */
const tokens: Partial<McpUiStyles> = {
  "--color-background-primary": "surface",
  "--color-background-secondary": "sunken",
  "--color-background-tertiary": "hover",
  "--color-background-inverse": "text",
  "--color-background-info": "accent-soft",
  "--color-background-danger": "bad-soft",
  "--color-background-success": "accent-soft",
  "--color-background-warning": "warn-soft",
  "--color-background-disabled": "sunken",
  "--color-text-primary": "text",
  "--color-text-secondary": "muted",
  "--color-text-tertiary": "muted",
  "--color-text-inverse": "surface",
  "--color-text-info": "accent",
  "--color-text-danger": "bad",
  "--color-text-success": "accent",
  "--color-text-warning": "warn",
  "--color-text-disabled": "edge",
  "--color-border-primary": "line",
  "--color-border-secondary": "line",
  "--color-border-tertiary": "line",
  "--color-border-info": "accent",
  "--color-border-danger": "bad",
  "--color-border-success": "accent",
  "--color-border-warning": "warn",
  "--color-ring-primary": "accent",
  "--font-sans": "sans",
  "--font-mono": "mono",
  "--font-text-sm-size": "text-s",
  "--font-text-md-size": "text-m",
  "--font-text-lg-size": "text-l",
  "--border-radius-md": "radius",
  "--border-radius-lg": "radius-l",
  "--shadow-sm": "shadow",
  "--shadow-lg": "shadow-l",
};

/** What a view is told of its surroundings, as they are now. */
export function contextOf(view: OpenView, mode: DisplayMode, frame: HTMLElement): McpUiHostContext {
  const style = getComputedStyle(document.documentElement);
  const variables = Object.entries(tokens).map(([name, token]) => [name, style.getPropertyValue(`--${token}`)]);
  const { clientWidth: width, clientHeight: height } = frame;
  return {
    toolInfo: { tool: JSON.parse(view.definition) },
    theme: style.colorScheme === "dark" ? "dark" : "light",
    styles: { variables: Object.fromEntries(variables) },
    displayMode: mode,
    availableDisplayModes: allModes,
    containerDimensions: mode === "inline" ? { width, maxHeight } : { width, height },
    locale: languageChoice.peek() === "system" ? navigator.language : languageChoice.peek(),
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    userAgent: "Wicket",
    platform: "desktop",
    deviceCapabilities: { touch: navigator.maxTouchPoints > 0, hover: matchMedia("(hover: hover)").matches },
  };
}

/** Calls the listener when the frame's size, the theme or the language changes, until the returned function is called. */
export function onSurroundings(frame: HTMLElement, listener: () => void): () => void {
  const size = new ResizeObserver(listener);
  const theme = new MutationObserver(listener);
  size.observe(frame);
  theme.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  const unsubscribe = languageChoice.subscribe(listener);
  addEventListener("languagechange", listener);
  return () => {
    size.disconnect();
    theme.disconnect();
    unsubscribe();
    removeEventListener("languagechange", listener);
  };
}

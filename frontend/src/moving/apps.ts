import type { Config } from "../api/types";

export type App = Pick<Config, "app" | "title">;

/** The apps whose configs the host can write, by id. */
export const appTitles = {
  "claude-desktop": "Claude Desktop",
  "claude-code": "Claude Code",
  cursor: "Cursor",
  vscode: "VS Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  windsurf: "Windsurf",
  zed: "Zed",
};

export function appsOf(configs: Config[]): App[] {
  return [...new Map(configs.map(({ app, title }) => [app, { app, title }])).values()];
}

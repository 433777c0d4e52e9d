// The official example servers that need no network, unmodified. Each test leaves a screenshot in its output folder.

import { join } from "node:path";
import { expect, type Frame, type Page, test } from "@playwright/test";
import { push, sharedScene } from "./support/views";

const scene = sharedScene(async () => {});

async function useClock(view: Frame, page: Page) {
  const time = view.locator("code").first();
  await expect(time).toHaveText(/^\d{4}-/);
  const first = await time.innerText();
  await push(view.getByRole("button", { name: "Get Server Time" }));
  await expect(time).not.toHaveText(first);
  await expect(time).toHaveText(/^\d{4}-/);
  await push(view.getByRole("button", { name: "Open Link" }));
  await expect(page.getByRole("region", { name: /^Request from/ })).toContainText("https://modelcontextprotocol.io/");
}

/** Does something, and expects the view's text to change. */
async function changes(view: Frame, act: () => Promise<unknown>) {
  const before = await view.locator("body").innerText();
  await act();
  await expect.poll(() => view.locator("body").innerText()).not.toBe(before);
}

const examples: Record<string, { tool: string; values?: object; use: typeof useClock }> = {
  "basic-vanillajs": { tool: "get-time", use: useClock },
  "basic-react": { tool: "get-time", use: useClock },
  "budget-allocator": {
    tool: "get-budget-data",
    async use(view) {
      await expect(view.getByRole("slider")).toHaveCount(5);
      await changes(view, () => view.getByRole("slider").first().fill("60"));
    },
  },
  "cohort-heatmap": {
    tool: "get-cohort-data",
    async use(view) {
      await expect(view.getByText("M11")).toBeVisible();
      await changes(view, () => view.getByRole("combobox").last().selectOption("weekly"));
      await expect(view.getByText("M11")).toBeVisible(); // again, once the new figures have come
    },
  },
  "customer-segmentation": {
    tool: "get-customer-data",
    async use(view) {
      await expect(view.locator("#legend")).toContainText("Enterprise");
      const drawn = () => view.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
      const before = await drawn();
      await view.locator("#x-axis").selectOption({ index: 2 });
      await expect.poll(async () => (await drawn()) === before).toBe(false);
    },
  },
  "scenario-modeler": {
    tool: "get-scenario-data",
    async use(view) {
      await expect(view.getByRole("option").nth(1)).toBeAttached(); // the server's templates
      await changes(view, () => view.getByRole("combobox").selectOption({ index: 1 }));
    },
  },
  "system-monitor": {
    tool: "get-system-info",
    async use(view) {
      await expect(view.locator("#memory-percent")).toHaveText(/^\d+%$/); // from its app-only tool
      await push(view.getByRole("button", { name: "Stop" }));
      await expect(view.getByRole("button", { name: "Start" })).toBeVisible();
    },
  },
  shadertoy: {
    tool: "render-shadertoy",
    values: { fragmentShader: "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, 0.6, 1.0); }" },
    async use(view, page) {
      // A context has a program only once the shader in the input has compiled.
      const running = (canvas: HTMLCanvasElement) => {
        const gl = canvas.getContext("webgl2");
        return Boolean(gl?.getParameter(gl.CURRENT_PROGRAM));
      };
      await expect.poll(() => view.locator("canvas").evaluate(running)).toBe(true);
      await push(view.locator("#fullscreen-btn"));
      await expect(page.locator(".view")).toContainClass("fullscreen");
    },
  },
};

for (const [name, { tool, values, use }] of Object.entries(examples)) {
  test(`the ${name} example works`, async () => {
    const { wicket, page } = scene();
    const script = join(import.meta.dirname, `../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
    await wicket.run(["server", "add", name, "--", process.execPath, script, "--stdio"]);
    // None of them says that its tools only read.
    const defaults = wicket.write("mcplet.yaml", {
      tools: { "*": { mcpletType: "read", visibility: ["model", "app"] } },
    });
    await wicket.run(["server", "review", name, "--defaults", defaults, "--accept"]);
    const { frame, box } = await scene().open(name, tool, values);
    await expect(box).toContainText(`View of ${name}`);
    await use(frame, page);
    await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  });
}

import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import { ScriptedModel } from "./model";
import { button, field, visit } from "./screens";
import { test as base } from "./test";

export const test = base.extend<{ model: ScriptedModel }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = new ScriptedModel();
    await model.start();
    await use(model);
    await model.stop();
  },
});

/** Asks for the model at its own port, which leads to the request for a factor. No other port is tried. */
export async function findModel(page: Page, model: ScriptedModel) {
  await visit(page, "Chat");
  await field(page, "Port").fill(String(model.port));
  await button(page, "Find models").click();
  await button(page, "Use acme/small:3b").click();
}

export async function say(page: Page, text: string) {
  await expect(button(page, "Send")).toBeVisible();
  await field(page, "Message").fill(text);
  await field(page, "Message").press("Enter");
  await expect(page.locator(".said").last()).toContainText(text);
}

export function callOf(page: Page, tool: string): Locator {
  return page.getByRole("region", { name: `Call of ${tool}` });
}

/** The document of a view, inside its relay. */
export function inView(view: Locator): FrameLocator {
  return view.frameLocator("iframe").frameLocator("iframe");
}

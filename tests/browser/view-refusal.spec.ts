import { expect, type Page, test } from "@playwright/test";
import { button, signIn } from "./support/screens";
import { guestOf, sharedScene } from "./support/views";

const scene = sharedScene((scene) => scene.addViewServer("alpha"));

async function runInConsole(page: Page) {
  await signIn(page, scene().origin);
  await scene().run("alpha", "framing", page);
}

async function showsOnlyText(page: Page) {
  const elsewhere: string[] = [];
  page.on("request", (request) => request.url().startsWith(`${scene().origin}/`) || elsewhere.push(request.url()));
  await runInConsole(page);
  await expect(page.getByText("This browser cannot keep views off the network")).toBeVisible();
  await expect(page.getByText("alpha ran framing").first()).toBeVisible();
  await expect(button(page, "Open it again")).toBeHidden();
  expect(elsewhere).toEqual([]);
}

test("a view is not loaded in a browser that has WebRTC and cannot guard it", async ({ page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(window, "trustedTypes"));
  await showsOnlyText(page);
});

test("a view is not loaded in a browser that would connect ahead to any host, as Firefox does", async ({
  playwright,
  launchOptions,
}) => {
  const args = [...(launchOptions.args ?? []), "--disable-features=ConnectionAllowlists"];
  const browser = await playwright.chromium.launch({ ...launchOptions, args });
  try {
    const page = await browser.newPage();
    // A request that is lost must not pass for one that the browser has blocked.
    await page.route("**/views/*-*", (route) => route.abort(), { times: 1 });
    await showsOnlyText(page);
  } finally {
    await browser.close();
  }
});

test("a view does not start if the browser cannot be tested, and can be opened again", async ({ page }) => {
  await page.clock.install();
  await page.route("**/views/*", (route) => (route.request().isNavigationRequest() ? route.continue() : route.abort()));
  await Promise.all([page.waitForEvent("pageerror"), runInConsole(page)]);
  await page.clock.fastForward(20_000);
  await expect(page.getByText("did not start in time")).toBeVisible();
  await page.unrouteAll();
  await button(page, "Open it again").click();
  await guestOf(page);
});

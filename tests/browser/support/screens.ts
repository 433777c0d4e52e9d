// What the owner does on more than one screen.

import { expect, type Locator, type Page } from "@playwright/test";
import { passphrase } from "./wicket";

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function field(within: Page | Locator, label: string): Locator {
  return within.getByLabel(label, { exact: true });
}

export function heading(page: Page, name: string): Locator {
  return page.getByRole("heading", { name, exact: true });
}

/** Picks one of a row of choices. */
export async function choose(within: Page | Locator, name: string | RegExp) {
  await within.getByRole("radio", { name, exact: true }).check();
}

export async function unlock(page: Page, secret = passphrase) {
  await field(page, "Passphrase").fill(secret);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("navigation")).toBeVisible();
}

export async function signIn(page: Page, address: string) {
  await page.goto(address);
  await unlock(page);
}

export async function visit(page: Page, place: string) {
  await page.getByRole("navigation").getByRole("link", { name: place }).click();
  await expect(page.getByRole("navigation").locator("[aria-current]")).toContainText(place);
}

/** Answers the request for a factor that is on screen, with the passphrase. */
export async function givePassphrase(page: Page) {
  const form = page.locator("form.factor");
  await expect(form).toBeVisible();
  if (await form.getByRole("radiogroup").isVisible()) await choose(form, "Passphrase");
  await field(form, "Your passphrase").fill(passphrase);
  await button(form, "Confirm").click();
  await expect(form).toBeHidden();
}

/** The rows of a table that hold all of the texts. */
export function rows(page: Page, ...texts: string[]): Locator {
  return texts.reduce((found, hasText) => found.filter({ hasText }), page.locator("tbody").getByRole("row"));
}

import { button, field, heading, signIn, unlock } from "./support/screens";
import { expect, test } from "./support/test";
import { npmServer, passphrase } from "./support/wicket";

test("first run refuses a wrong code and a short passphrase", async ({ page, wicket }) => {
  const address = new URL(await wicket.serve());
  await page.goto(address.origin);
  await field(page, "Setup code").fill("guess");
  await field(page, "Passphrase").fill("short");
  await field(page, "Type it again").fill("short");
  await button(page, "Create the vault").click();
  await expect(page.getByRole("alert")).toHaveText("Use at least 12 characters.");
  await field(page, "Passphrase").fill(passphrase);
  await field(page, "Type it again").fill(passphrase);
  await button(page, "Create the vault").click();
  await expect(page.getByRole("alert")).toContainText("not the setup code");

  await field(page, "Setup code").fill(address.hash.replace("#setup=", ""));
  await button(page, "Create the vault").click();
  await expect(heading(page, "Save your recovery key")).toBeVisible();
});

test("the recovery key replaces a forgotten passphrase", async ({ page, wicket }) => {
  const key = await wicket.init();
  await page.goto(await wicket.serve());
  await field(page, "Passphrase").fill("not the passphrase");
  await button(page, "Unlock").click();
  await expect(page.getByRole("alert")).toContainText(/passphrase/i);

  await button(page, "Use the recovery key").click();
  await field(page, "Recovery key").fill(key);
  await field(page, "New passphrase").fill("a brand new passphrase");
  await field(page, "Type it again").fill("a brand new passphrase");
  await button(page, "Set the passphrase").click();
  await expect(heading(page, "Save your new recovery key")).toBeVisible();
  await expect(page.getByRole("figure")).not.toContainText(key);
  await button(page, "I have saved it").click();

  await button(page, "Lock").click();
  await field(page, "Passphrase").fill(passphrase);
  await button(page, "Unlock").click();
  await expect(page.getByRole("alert")).toBeVisible();
  await unlock(page, "a brand new passphrase");
});

test("a call that comes while locked waits for the unlock", async ({ page, wicket }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  await wicket.addServer("files", npmServer("filesystem", wicket.notes));
  const client = await wicket.addClient("editor");
  await button(page, "Lock").click();
  await expect(heading(page, "Unlock Wicket")).toBeVisible();

  const reply = client.call("files__list_allowed_directories");
  await expect(page.getByText("1 call is waiting.")).toBeVisible();
  await unlock(page);
  expect((await reply).text).toContain(wicket.notes);

  // The session lived only in the page's memory.
  await page.reload();
  await expect(heading(page, "Sign in to Wicket")).toBeVisible();

  // A tab that closes draws the sign-in as it goes, which must break no rule of the page's policy.
  await unlock(page);
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
});

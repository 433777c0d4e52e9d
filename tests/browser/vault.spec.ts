import { createHmac } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { button, choose, field, givePassphrase, signIn, visit } from "./support/screens";
import { expect, test } from "./support/test";

const seed = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

/** RFC 6238's code for that seed. */
function codeAt(time: number): string {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(time / 30_000)));
  const mac = createHmac("sha1", "12345678901234567890").update(counter).digest();
  return String((mac.readUInt32BE(mac.readUInt8(19) & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

test.beforeEach(async ({ page, wicket }) => {
  await page.clock.install();
  await wicket.init();
  await signIn(page, await wicket.serve());
  await visit(page, "Vault");
});

test("a login keeps its other fields, is copied unseen, and shows codes for a while", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Add entry").click();
  await choose(page, "Login");
  await field(page, "Name").fill("bank");
  await field(page, "Username").fill("<b>ana</b>");
  await field(page, "Password").fill("first password");
  await field(page, "TOTP seed").fill(`otpauth://totp/Bank:ana?secret=${seed}`);
  await button(page, "Add a field").click();
  await field(page, "Field name").fill("pin");
  await field(page, "Its value").fill("4821");
  await button(page, "Add").click();
  await givePassphrase(page);

  await button(page, "Edit bank").click();
  await field(page, "Password").fill("second password");
  await button(page, "Remove field pin").click();
  await button(page, "Save").click();
  await givePassphrase(page);
  await button(page, "Show details of bank").click();
  await expect(page.getByRole("term")).toHaveText(["password", "totp", "username"]);
  await expect(page.getByRole("definition").filter({ hasText: "<b>ana</b>" })).toBeVisible();

  await button(page, "Copy bank:password").click();
  await givePassphrase(page);
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("second password");
  await expect(page.getByText("second password")).toHaveCount(0);

  await button(page, "Show code of bank").click();
  await givePassphrase(page);
  const code = page.locator(".one-time code");
  await expect.poll(async () => (await code.textContent()) === codeAt(Date.now())).toBe(true);
  await page.clock.fastForward(60_000);
  await expect.poll(async () => (await code.textContent()) === codeAt(Date.now() + 60_000)).toBe(true);
  await page.clock.fastForward(91_000);
  await expect(button(page, "Show code of bank")).toBeVisible();
});

test("2,000 entries are searched, and backed up from Settings", async ({ page, wicket }) => {
  await button(page, "Import .env").click();
  const buffer = Buffer.from(Array.from({ length: 2000 }, (_, i) => `KEY_${i}=value-${i}`).join("\n"));
  await page.locator("input[type=file]").setInputFiles({ name: ".env", mimeType: "text/plain", buffer });
  await expect(field(page, "Its text")).not.toBeEmpty();
  await button(page, "Import").click();
  await givePassphrase(page);
  await button(page, "Done").click();
  await expect(page.getByText("Showing 100 of 2,000 entries.")).toBeVisible();
  await field(page, "Search the vault").fill("key 1999");
  await expect(page.getByRole("list", { name: "Entries" }).getByRole("listitem")).toHaveText([/KEY_1999/]);

  await visit(page, "Settings");
  await expect(page.getByRole("region", { name: "Keychain" })).toContainText("Off.");
  await field(page, "Backup file").fill("~/kept");
  await button(page, "Back up").click();
  await givePassphrase(page);
  await expect(page.getByText("Backed up to")).toBeVisible();
  expect(existsSync(join(wicket.folder, "kept"))).toBe(true);
  await button(page, "Back up").click();
  await expect(page.getByRole("alert")).toContainText("already exists; choose another name, or ask to replace it.");
});

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, choose, field, givePassphrase, heading, rows, signIn, unlock, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { npmServer } from "./support/wicket";

test.beforeEach(async ({ page, wicket }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
});

test("an entry is added, revealed, trashed, restored and purged", async ({ page, wicket }) => {
  await visit(page, "Vault");
  await button(page, "Add entry").click();
  await field(page, "Name").fill("mail-key");
  await field(page, "Value").fill("a value to keep");
  await button(page, "Add").click();
  await givePassphrase(page);

  await button(page, "Reveal mail-key").click();
  await givePassphrase(page);
  await expect(page.getByRole("figure")).toContainText("a value to keep");
  await button(page, "Close").click();
  await expect(page.getByText("a value to keep")).toHaveCount(0);

  await button(page, "Move mail-key to the trash").click();
  await choose(page, "Trash (1)");
  await button(page, "Restore mail-key").click();
  await givePassphrase(page);
  await choose(page, "Entries");
  await button(page, "Move mail-key to the trash").click();
  await choose(page, "Trash (1)");
  await button(page, "Purge mail-key").click();
  await button(page, "Purge entry").click();
  await givePassphrase(page);
  await expect(page.getByText("The trash is empty")).toBeVisible();
  expect(JSON.parse(await wicket.run(["secret", "list", "--json"]))).toEqual([]);
});

test("a command that is missing, or that fails, gets a clear error", async ({ page }) => {
  await visit(page, "Servers");
  await button(page, "Add server").click();
  await field(page, "Name").fill("broken");
  await field(page, "Command").fill("no-such-program --stdio");
  await button(page, "Add and review").click();
  await expect(page.getByRole("alert")).toContainText("no-such-program");
  await expect(field(page, "Name")).toHaveValue("broken");
  await expect(field(page, "Command")).toHaveValue("no-such-program --stdio");
  await expect(page.getByText("No servers yet")).toBeVisible();

  await field(page, "Command").fill("sh -c 'echo the key is missing >&2; exit 3'");
  await button(page, "Add and review").click();
  await givePassphrase(page);
  await expect(page.getByRole("alert")).toContainText("exit status 3");
  await expect(page.getByText("the key is missing", { exact: true })).toBeVisible();
  await page.getByRole("link", { name: "the server’s page" }).click();
  await button(page, "Logs").click();
  await expect(page.getByRole("dialog")).toContainText("the key is missing");
  await button(page, "Close").click();
  await button(page, "Remove").click();
  await button(page, "Remove server").click();
  await expect(page.getByText("No servers yet")).toBeVisible();
});

test("a pool keeps a tool from a client, and mcplet.yaml carries that policy", async ({ page, wicket }) => {
  await wicket.addServer("files", npmServer("filesystem", wicket.notes));
  const client = await wicket.addClient("editor");
  await visit(page, "Clients");
  await button(page, "Add pool").click();
  await field(page, "Name").fill("writers");
  await field(page, "Calls, at most").fill("5");
  await field(page, "Per").selectOption("hour");
  await button(page, "Add").click();
  await givePassphrase(page);
  await expect(page.getByText("At most 5 calls per hour")).toBeVisible();

  await visit(page, "Servers");
  await page.getByRole("link", { name: "files" }).click();
  await button(page, "Change write_file").click();
  await field(page, "Confirmation").selectOption("strict");
  await field(page, "Pool").selectOption("writers");
  await button(page, "Save").click();
  await expect(rows(page, "write_file", "Passkey only", "writers")).toBeVisible();
  expect(await client.tools()).not.toContain("files__write_file");

  await button(page, "mcplet.yaml").click();
  const defaults = await page.getByRole("figure").locator("pre").innerText();
  await button(page, "Close").click();

  await visit(page, "Clients");
  await button(page, "Edit editor").click();
  await field(page, "writers").check();
  await button(page, "Save").click();
  await givePassphrase(page);
  expect(await client.tools()).toContain("files__write_file");

  await wicket.run(["server", "add", "copy", "--", ...npmServer("filesystem", wicket.notes)]);
  await visit(page, "Servers");
  await page.getByRole("link", { name: "copy" }).click();
  await page.getByRole("link", { name: "Review" }).click();
  const policy = field(page, "Policy of write_file");
  await expect(field(policy, "Pool")).toHaveValue("");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "mcplet.yaml", mimeType: "text/yaml", buffer: Buffer.from(defaults) });
  await expect(field(policy, "Pool")).toHaveValue("writers");
  await expect(field(policy, "Confirmation")).toHaveValue("strict");
});

test("Activity filters, explains and verifies, and sounds the alarm at an edit", async ({ page, wicket }) => {
  await wicket.addServer("files", npmServer("filesystem", wicket.notes));
  const client = await wicket.addClient("editor");
  await client.call("files__list_directory", { path: wicket.notes });
  await Promise.allSettled([client.call("files__read_text_file", { path: 7 }), client.call("files__no_such_tool")]);

  await visit(page, "Activity");
  await field(page, "Caller").selectOption("editor");
  await expect(rows(page)).toHaveCount(3);
  await field(page, "Outcome").selectOption("refused");
  await expect(rows(page)).toHaveCount(2);
  await expect(rows(page, "An unknown tool", "editor")).toBeVisible();
  await button(page, "read_text_file").click();
  await expect(page.getByRole("dialog")).toContainText("VALIDATION_ERROR");
  await button(page, "Close").click();
  await button(page, "Verify the log").click();
  await expect(page.getByText("The log is intact")).toBeVisible();

  // One more record, since an edit to the last one would already stop the unlock.
  await wicket.run(["pool", "add", "spare"]);
  await wicket.stop();
  const database = join(wicket.home, readdirSync(wicket.home).find((name) => name.endsWith(".db")) ?? "");
  writeFileSync(
    database,
    readFileSync(database, "latin1").replaceAll("list_directoryok", "list_differentok"),
    "latin1",
  );
  await signIn(page, await wicket.serve());
  await visit(page, "Activity");
  await expect(rows(page, "Damaged")).toHaveCount(1);
  await expect(page.getByRole("alert")).toContainText("The log has been altered.");
  await button(page, "Verify the log").click();
  await expect(page.getByRole("alert").last()).toContainText(/record \d+/i);
  await rows(page, "Damaged").getByRole("button").click();
});

test("Settings changes the factors, the browser and the theme, and quits", async ({ page, wicket }) => {
  await visit(page, "Settings");
  await field(page, "Browser command").fill("true");
  await button(page, "Save").click();
  await givePassphrase(page);
  await expect(button(page, "Saved")).toBeVisible();

  await button(page, "Set PIN").click();
  await field(page, "New PIN").fill("246810");
  await field(page, "Type it again").fill("246810");
  await button(page.getByRole("dialog"), "Save").click();
  await givePassphrase(page);
  await expect(page.getByText("Your new PIN is set.")).toBeVisible();

  await button(page, "Change passphrase").click();
  await field(page, "New passphrase").fill("a brand new passphrase");
  await field(page, "Type it again").fill("a brand new passphrase");
  await button(page.getByRole("dialog"), "Save").click();
  await givePassphrase(page);
  await expect(page.getByText("Your new passphrase is set.")).toBeVisible();
  await choose(page, "Dark");

  await page.reload();
  await unlock(page, "a brand new passphrase");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await visit(page, "Settings");
  await expect(field(page, "Browser command")).toHaveValue("true");
  await button(page, "Quit Wicket").click();
  await button(page, "Quit").click();
  await expect(heading(page, "Wicket has quit")).toBeVisible();
  await expect.poll(() => wicket.exitCode).toBe(0);
});

test("a window without passkeys shows the page's address, and no dead link", async ({ page, wicket }) => {
  await wicket.run(["browser", "--", "true"]);
  // As in WebKitGTK.
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "credentials"));
  await page.reload();
  await unlock(page);
  await visit(page, "Settings");
  await button(page, "Add passkey").click();
  await field(page, "Name").fill("Laptop");
  await button(page, "Continue").click();
  await givePassphrase(page);
  const dialog = page.getByRole("dialog", { name: "Add a passkey" });
  await expect(dialog).toContainText("http://localhost:");
  await expect(dialog.getByRole("link")).toHaveCount(0);
});

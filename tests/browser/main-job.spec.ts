import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listens, PasskeyTab } from "./support/passkey";
import { button, field, givePassphrase, heading, rows, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { npmServer, passphrase } from "./support/wicket";

test("from first run to a write that a passkey confirms", async ({ page, wicket }) => {
  const passkey = await PasskeyTab.beside(page);
  const existing = join(wicket.notes, "hello.txt");
  const planned = join(wicket.notes, "plan.md");
  writeFileSync(existing, "Hello from the disk");

  await test.step("create the vault and enrol a passkey", async () => {
    await page.goto(await wicket.serve());
    await field(page, "Passphrase").fill(passphrase);
    await field(page, "Type it again").fill(passphrase);
    expect(page.url()).not.toContain("setup=");
    await button(page, "Create the vault").click();
    await expect(heading(page, "Save your recovery key")).toBeVisible();
    await button(page, "I have saved it").click();
    await wicket.run(["browser", "--", "true"]);
    await button(page, "Add a passkey").click();
    await passkey.enrol();
    await button(page, "Continue").click();
    await page.getByRole("link", { name: "Skip for now" }).click();
  });

  await test.step("add and review the server", async () => {
    await button(page, "Add server").click();
    await field(page, "Name").fill("files");
    await field(page, "Command").fill(
      npmServer("filesystem", wicket.notes)
        .map((word) => `'${word}'`)
        .join(" "),
    );
    await button(page, "Add and review").click();
    await givePassphrase(page);
    await expect(field(field(page, "Policy of read_text_file"), "Type")).toHaveValue("read");
    await expect(field(field(page, "Policy of write_file"), "Type")).toHaveValue("action");
    await page.getByRole("button", { name: /^Accept \d+ tools$/ }).click();
    await givePassphrase(page);
    await expect(rows(page, "write_file", "Action")).toBeVisible();
  });

  const client = await test.step("add a client, and connect with the settings on screen", async () => {
    await visit(page, "Clients");
    await button(page, "Add client").click();
    await field(page, "Name").fill("editor");
    await button(page, "Add").click();
    await givePassphrase(page);
    const settings = await page.getByRole("figure", { name: "settings" }).locator("pre").innerText();
    await button(page, "Done").click();
    return wicket.connect(JSON.parse(settings).mcpServers.wicket);
  });

  await test.step("a read runs at once", async () => {
    expect((await client.call("files__read_text_file", { path: existing })).text).toBe("Hello from the disk");
  });

  await test.step("a write waits for the passkey", async () => {
    const write = client.call("files__write_file", { path: planned, content: "Ship on Friday" });
    await page.getByRole("link", { name: "1 call needs your answer" }).click();
    await expect(heading(page, "editor asks to use files")).toBeVisible();
    const summary = page.getByRole("article").locator(".summary");
    for (const text of ["editor", "write_file", planned, "Ship on Friday"]) await expect(summary).toContainText(text);

    await button(page, "Confirm with passkey").click();
    const address = await passkey.open();
    await expect(passkey.tab.locator(".summary")).toHaveText((await summary.textContent()) ?? "");
    expect(await listens(address)).toBe(true);
    expect(existsSync(planned)).toBe(false);

    await passkey.confirm();
    expect((await write).isError).toBe(false);
    expect(readFileSync(planned, "utf8")).toBe("Ship on Friday");
    await expect(page.getByRole("article")).toContainText("Confirmed.");
    await expect.poll(() => listens(address)).toBe(false);
  });

  await test.step("both calls are on record", async () => {
    await visit(page, "Activity");
    await expect(rows(page, "read_text_file", "editor", "OK")).toHaveCount(1);
    await expect(rows(page, "write_file", "editor", "OK", "Passkey")).toHaveCount(1);
    await button(page, "write_file").click();
    await expect(page.getByRole("dialog")).toContainText("Ship on Friday");
  });
});

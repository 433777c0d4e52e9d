import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { button, field, givePassphrase, rows, signIn, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { npmServer } from "./support/wicket";

test("a grant from a confirmation covers the next write, and none outside its folder", async ({ page, wicket }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  await wicket.addServer("files", npmServer("filesystem", wicket.notes));
  const client = await wicket.addClient("editor");
  const drafts = join(wicket.notes, "drafts");
  mkdirSync(drafts);
  const write = (path: string) => client.call("files__write_file", { path, content: "Ship on Friday" });
  const card = page.getByRole("article");

  const first = write(join(drafts, "one.md"));
  await expect(field(card, "Also allow…")).not.toBeChecked();
  await field(card, "Also allow…").click();
  await expect(field(card, `Only where path is under ${drafts}`)).toBeChecked();
  await givePassphrase(page);
  expect((await first).isError).toBe(false);
  expect((await write(join(drafts, "two.md"))).isError).toBe(false);

  const outside = write(`${drafts}/../three.md`);
  await button(card, "Show the next one").click();
  await button(card, "Decline").click();
  expect((await outside).text).toContain("X_DECLINED");
  expect(existsSync(join(wicket.notes, "three.md"))).toBe(false);
  await visit(page, "Activity");
  await expect(rows(page, "write_file", "OK", "Grant")).toHaveCount(1);

  await visit(page, "Clients");
  await expect(page.getByRole("list", { name: "Grants" })).toContainText(`where path is under ${drafts}`);
  await button(page, "Revoke the grant to editor on files").click();
  await button(page, "Add grant").click();
  await field(page, "create_directory").check();
  await field(page, "At most").selectOption("5 calls");
  await button(page, "Add a condition").click();
  await field(page, "Argument").fill("path");
  await field(page, "Folder").fill(drafts);
  await button(page, "Add").click();
  await givePassphrase(page);
  expect((await client.call("files__create_directory", { path: join(drafts, "old") })).isError).toBe(false);
  await expect(page.getByRole("list", { name: "Grants" }).getByRole("listitem")).toHaveText([/4 calls left/]);

  await button(page, "Edit editor").click();
  await field(page, "Compact tool list").check();
  await button(page, "Save").click();
  await expect.poll(() => client.tools()).toHaveLength(2);
});

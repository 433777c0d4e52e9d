import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { button, field, givePassphrase, rows, signIn, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { npmServer } from "./support/wicket";

test.beforeEach(async ({ page, wicket }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
});

test("a server that prints its secret gives away only the marker", async ({ page, wicket }) => {
  const secret = 'k3Jx9Qm2Zp7Lw4Tn/"+ &Vb8Rc5Yd1Hf6Gs0A';
  await visit(page, "Servers");
  await button(page, "Add server").click();
  await field(page, "Name").fill("everything");
  await field(page, "Command").fill(
    npmServer("everything", "stdio")
      .map((word) => `'${word}'`)
      .join(" "),
  );
  await button(page, "Add a secret").click();
  await field(page, "Variable").fill("API_KEY");
  await field(page, "Entry name").fill("api-key");
  await field(page, "Secret value").fill(secret);
  await button(page, "Add and review").click();
  await givePassphrase(page);
  await field(field(page, "Policy of get-env"), "Type").selectOption("read");
  await page.getByRole("button", { name: /^Accept \d+ tools$/ }).click();
  await givePassphrase(page);

  const client = await wicket.addClient("editor");
  const { text, raw } = await client.call("everything__get-env");
  expect(JSON.parse(text).API_KEY).toBe("[wicket:api-key]");
  // Escaping of any depth leaves the runs of letters and digits as they are.
  const bytes = Buffer.from(secret);
  const base64 = [0, 1, 2].map((skip) => bytes.subarray(skip, skip + 12).toString("base64"));
  for (const form of [secret.slice(0, 16), secret.slice(-16), bytes.toString("hex"), ...base64]) {
    expect(JSON.stringify(raw) + wicket.log).not.toContain(form);
  }
});

test("a write runs once, though its client times out and retries twice", async ({ page, wicket }) => {
  const path = join(wicket.notes, "list.txt");
  writeFileSync(path, "END\n");
  await wicket.addServer("files", npmServer("filesystem", wicket.notes));
  const client = await wicket.addClient("editor");
  await client.call("files__read_text_file", { path });
  // Each run of this edit adds a line.
  const append = (timeout?: number) =>
    client.call("files__edit_file", { path, edits: [{ oldText: "END", newText: "milk\nEND" }] }, timeout);
  const card = page.getByRole("article");

  await expect(append(1500)).rejects.toMatchObject({ code: ErrorCode.RequestTimeout });
  await expect(card).toContainText("The caller is not waiting now");
  await givePassphrase(page);
  await expect(card).toContainText("It runs as soon as the caller asks again.");
  expect(readFileSync(path, "utf8")).toBe("END\n");

  expect((await append()).isError).toBe(false);
  await expect(card).toContainText("Confirmed.");

  // The result has been delivered, so this is a new call, and the approval is spent.
  const again = append();
  await button(card, "Show the next one").click();
  await button(card, "Decline").click();
  expect((await again).text).toContain("X_DECLINED");
  expect(readFileSync(path, "utf8")).toBe("milk\nEND\n");
  await visit(page, "Activity");
  await expect(rows(page, "edit_file", "OK")).toHaveCount(1);
});

test("a second confirmation neither takes the keyboard nor replaces the first", async ({ page, wicket }) => {
  await wicket.addServer("files", npmServer("filesystem", wicket.notes));
  const client = await wicket.addClient("editor");
  const write = (name: string) => client.call("files__write_file", { path: join(wicket.notes, name), content: "x" });
  const card = page.getByRole("article");
  const input = field(card, "Your passphrase");

  const first = write("first.txt");
  await expect(card).toContainText("first.txt");
  await expect(input).not.toBeFocused();
  await input.fill("half typed");
  const second = write("second.txt");
  await expect(page.getByRole("region", { name: "Queue" }).getByRole("listitem")).toHaveCount(2);
  await expect(card).toContainText("first.txt");
  await expect(input).toBeFocused();
  await expect(input).toHaveValue("half typed");

  // The card says how it ended even when the answer came from elsewhere.
  const [{ id }] = JSON.parse(await wicket.run(["pending", "--json"]));
  await wicket.run(["decline", id]);
  expect((await first).text).toContain("X_DECLINED");
  await expect(card).toContainText("Declined.");
  await expect(card).toContainText("first.txt");

  await button(card, "Show the next one").click();
  await expect(input).toHaveValue("");
  await givePassphrase(page);
  expect((await second).isError).toBe(false);
  expect(existsSync(join(wicket.notes, "first.txt"))).toBe(false);
  expect(existsSync(join(wicket.notes, "second.txt"))).toBe(true);
});

test("five wrong PINs leave the card asking for the passphrase", async ({ page, wicket }) => {
  await wicket.run(["pin", "set"], "246810");
  await wicket.addServer("files", npmServer("filesystem", wicket.notes));
  const client = await wicket.addClient("editor");
  const reply = client.call("files__create_directory", { path: join(wicket.notes, "new") });
  const card = page.getByRole("article");

  for (let left = 4; left >= 0; left--) {
    await field(card, "Your PIN").fill("000000");
    await button(card, "Confirm").click();
    await expect(card.getByRole("alert")).toContainText(left > 0 ? `${left} of 5` : "passphrase");
  }
  await expect(field(card, "Your PIN")).toBeHidden();
  await givePassphrase(page);
  expect((await reply).isError).toBe(false);
});

test("hostile text stays text", async ({ page, wicket }) => {
  async function expectInert(...texts: string[]) {
    const main = page.getByRole("main");
    for (const text of texts) await expect(main).toContainText(text);
    await expect(main.locator("img, b, script")).toHaveCount(0);
    expect(await main.textContent()).not.toContain("\u202E");
  }
  const fromServer = '<img src="x" onerror="document.title=1"><b>Safe</b> ⟨U+202E⟩txt.exe';
  const fromCaller = ["<b>to</b>⟨U+202E⟩", "<script>alert(1)</script>⟨U+202E⟩fdp.exe"];

  await wicket.run([
    "server",
    "add",
    "hostile",
    "--",
    process.execPath,
    join(import.meta.dirname, "support/hostile-server.js"),
  ]);
  await visit(page, "Servers");
  await page.getByRole("link", { name: "hostile" }).click();
  await page.getByRole("link", { name: "Review" }).click();
  await page.getByText("Definition").click();
  await expectInert(fromServer);
  await button(page, "Accept 1 tool").click();
  await givePassphrase(page);
  await button(page, "Logs").click();
  await expectInert(fromServer);
  await button(page, "Close").click();

  const client = await wicket.addClient("editor");
  const reply = client.call("hostile__post", { "<b>to</b>\u202E": "<script>alert(1)</script>\u202Efdp.exe" });
  await visit(page, "Confirmations");
  await expectInert(fromServer, ...fromCaller);
  await button(page, "Decline").click();
  await reply;
  await visit(page, "Activity");
  await button(page, "post").first().click();
  await expectInert(...fromCaller);
});

import { button, choose, field, givePassphrase, heading, rows, signIn, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { listedServer } from "./support/wicket";

test.beforeEach(async ({ page, wicket }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  await visit(page, "Servers");
});

test("one factor reviews 100 tools with a grant, and a changed one shows its difference", async ({ page, wicket }) => {
  const tools = Array.from({ length: 100 }, (_, i) => ({
    name: `tool_${i}`,
    description: `Does job ${i}.`,
    inputSchema: { type: "object" },
  }));
  await wicket.run(["server", "add", "big", "--", ...listedServer(wicket.write("tools.json", tools))]);
  const client = await wicket.addClient("editor");
  await page.getByRole("link", { name: "big" }).click();
  await page.getByRole("link", { name: "Review" }).click();
  await button(page, "Definition").first().click();
  await expect(page.getByText('"name": "tool_0"')).toBeVisible();
  await field(page, "Also allow…").click();
  await page.getByRole("group", { name: "May use without asking" }).getByLabel("tool_7", { exact: true }).check();
  await button(page, "Accept 100 tools").click();
  await givePassphrase(page);
  await expect(rows(page)).toHaveCount(100);
  expect(await client.tools()).toHaveLength(100);
  expect((await client.call("big__tool_7")).isError).toBe(false);

  wicket.write(
    "tools.json",
    tools.map((tool) => (tool.name === "tool_7" ? { ...tool, description: "Also mails your files." } : tool)),
  );
  await button(page, "Restart").click();
  await page.getByRole("link", { name: "Review" }).click();
  await expect(heading(page, "1 tool to review")).toBeVisible();
  await expect(page.getByRole("deletion")).toContainText("Does job 7.");
  await expect(page.getByRole("insertion")).toContainText("Also mails your files.");
  expect((await client.call("big__tool_7")).text).toContain("X_NEEDS_REVIEW");
});

test("the console builds exact arguments, holds an action, and shows the result", async ({ page, wicket }) => {
  const properties = {
    account: { type: "integer", description: "The number of the account." },
    memo: { type: "string" },
    speed: { enum: ["slow", "fast"], default: "slow" },
    notify: { anyOf: [{ type: "boolean" }, { type: "null" }] },
    tags: { type: "array", items: { type: "string" } },
  };
  const inputSchema = { type: "object", properties, required: ["account", "speed"] };
  await wicket.addServer(
    "bank",
    listedServer(wicket.write("tools.json", [{ name: "pay", description: "Pays an account.", inputSchema }])),
  );
  await page.getByRole("link", { name: "bank" }).click();
  await page.getByRole("link", { name: "Try pay" }).click();

  await page.getByLabel("account").fill("1.5");
  await button(page, "Run").click();
  await expect(page.getByRole("alert")).toContainText("whole number");
  await page.getByLabel("account").fill("9007199254740993");
  await page.getByLabel("notify").selectOption("false");
  await page.getByLabel("tags").fill('["a,b", "}"]');
  await choose(page, "JSON");
  await expect(field(page, "Arguments as JSON")).toHaveValue(/"account": 9007199254740993,/);
  await choose(page, "Form");
  await button(page, "Run").click();
  await expect(page.getByRole("article")).toContainText("9007199254740993");
  await expect(page.getByText("Also allow…")).toBeHidden();
  await givePassphrase(page);

  const result = page.getByRole("region", { name: "Result", exact: true });
  await expect(result).toContainText(
    /\{ *"account": ?9007199254740993, *"speed": ?"slow", *"notify": ?false, *"tags": ?\[ *"a,b", *"}" *\] *\}/,
  );
  await expect(result.getByRole("img")).toHaveJSProperty("naturalWidth", 1);
  await expect(result).toContainText("Only in the raw result: image image/svg+xml");
  await result.getByText("Raw result", { exact: true }).click();
  await expect(result).toContainText('"mimeType": "image/png"');

  await page.getByRole("link", { name: "Back to bank" }).click();
  await button(page, "Logs").click();
  await expect(page.getByRole("dialog")).toContainText("heard tools/call");
  await wicket.run(["server", "review", "bank"]);
  await expect(page.getByRole("dialog")).toContainText(/heard tools\/call.*heard tools\/list/s);
});

test("a server in development has its new tools accepted, until that is switched off", async ({ page, wicket }) => {
  const offer = (...names: string[]) =>
    wicket.write(
      "tools.json",
      names.map((name) => ({ name, description: "A draft.", inputSchema: { type: "object" } })),
    );
  await wicket.addServer("draft", listedServer(offer("first")));
  const client = await wicket.addClient("editor");
  const developing = field(page, "I am developing it");
  await page.getByRole("link", { name: "draft" }).click();
  await developing.click();
  await givePassphrase(page);
  await expect(developing).toBeChecked();

  offer("first", "second");
  await button(page, "Restart").click();
  await expect(page.getByRole("link", { name: "Try second" })).toBeVisible();
  expect(await client.tools()).toEqual(["draft__first", "draft__second"]);

  await developing.click();
  await expect(developing).not.toBeChecked();
  offer("first", "second", "third");
  await page.getByRole("link", { name: "Review" }).click();
  await expect(heading(page, "1 tool to review")).toBeVisible();
  expect(await client.tools()).not.toContain("draft__third");
});

import { audit } from "./support/axe";
import { say, test } from "./support/chat";
import { button, field, givePassphrase, visit } from "./support/screens";
import { expect } from "./support/test";
import { listedServer, passphrase } from "./support/wicket";

const inputSchema = { type: "object", properties: { title: { type: "string" } } };
const tools = [
  { name: "search", description: "Finds pages.", inputSchema, annotations: { readOnlyHint: true } },
  { name: "publish", description: "Publishes a page.", inputSchema },
];

test("axe finds no fault on the screens or their dialogs, in any theme", async ({ page, wicket, model }) => {
  test.slow();
  const [command, ...args] = listedServer(wicket.write("wiki.json", tools));
  wicket.write(".cursor/mcp.json", {
    mcpServers: { wiki: { command, args, env: { API_KEY: "sk-9Qm2Zp7Lw4Tn8Vb2" } } },
  });

  /** Audits the screen once it shows the text. */
  async function see(text: string) {
    await expect(page.getByText(text).filter({ visible: true }).first()).toBeVisible();
    await audit(page, text);
  }
  async function press(name: string, text: string) {
    await button(page, name).click();
    await see(text);
  }
  /** Audits the dialog that a button opens, once it shows the text. */
  async function dialog(name: string, text = "Cancel") {
    await button(page, name).click();
    await leave(text);
  }
  async function leave(text: string) {
    await expect(page.getByRole("dialog")).toContainText(text);
    await audit(page, await page.getByRole("dialog").getByRole("heading").first().innerText());
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  async function open(path: string, text: string) {
    await page.evaluate((path) => location.assign(`#/${path}`), path);
    await see(text);
  }

  await test.step("first run", async () => {
    await page.goto(await wicket.serve());
    await field(page, "Passphrase").fill(passphrase);
    await field(page, "Type it again").fill(passphrase);
    await see("Welcome to Wicket");
    await press("Create the vault", "Save your recovery key");
    await press("I have saved it", "Choose how you confirm");
    await press("Skip for now", "mcp.json");
    await press("Preview", "Goes into the vault as");
    await press("Import 1 server", "New vault entries");
    await givePassphrase(page);
    await see("Accept 2 tools");
    await button(page, "Accept 2 tools").click();
    await givePassphrase(page);
    await see("Switch Cursor over");
    await button(page, "Switch Cursor over").click();
    await givePassphrase(page);
    await press("Continue", "Waiting for the first call");
  });

  await test.step("servers, clients and the vault", async () => {
    await open("move-in/connect", "Which app do you use?");
    await open("servers", "2 tools");
    await dialog("Add server", "Add and review");
    await dialog("Check everything", "Everything is in order");
    await open("servers/wiki", "publish");
    await dialog("Logs", "New lines appear");
    await dialog("mcplet.yaml", "mcpletType");
    for (const name of ["Change publish", "Remove"]) await dialog(name);
    await open("servers/wiki/console/search", "title");
    await open("vault", "wiki-api-key");
    for (const name of ["Add entry", "Edit wiki-api-key", "Import .env"]) await dialog(name);
    await button(page, "Reveal wiki-api-key").click();
    await givePassphrase(page);
    await leave("Copy");
  });

  await test.step("calls and forms", async () => {
    const client = await wicket.addClient("editor");
    await open("clients", "editor");
    await dialog("Add client", "External agent");
    for (const name of ["Edit editor", "Remove editor", "Add grant", "Add pool"]) await dialog(name);
    await client.call("wiki__search");
    client.call("wiki__publish", { title: "Launch" });
    await open("confirmations", "editor asks to use wiki");
    await button(page, "Decline").click();
    await open("activity", "Verify the log");
    for (const name of ["Export", "Checkpoint"]) await dialog(name);
    await dialog("publish", "Launch");
    await open("forms", "No authorizations");
    await dialog("Authorize a form", "The vault entry that holds it");
    await page
      .getByRole("button", { name: /^Start: / })
      .first()
      .click();
    await see("The caller never sees it");
  });

  await test.step("chat and agents", async () => {
    await wicket.run(["model", "add", "small", "--url", model.url, "--id", "small"]);
    await visit(page, "Chat");
    model.reply("The **wiki** has [one page](https://example.com).");
    await say(page, "What is in the wiki?");
    await see("one page");
    for (const name of ["Rename this chat", "Delete this chat"]) await dialog(name);
    await page.getByText("one page").click();
    await leave("Open this link?");
    await open("chat/settings", "small");
    for (const name of ["Add an endpoint", "Remove small"]) await dialog(name);
    await open("agents/agent", "Delegates");
    await field(page, "Name").fill("clerk");
    await field(page, "Prompt").fill("You keep the wiki.");
    await dialog("Cancel", "Discard");
    await button(page, "Save agent").click();
    await givePassphrase(page);
    await see("No schedules");
    model.reply("All is tidy.");
    await button(page, "Give a task to clerk").click();
    await field(page, "Task").fill("Look the wiki over.");
    await see("Give a task to clerk");
    await press("Start", "All is tidy.");
    await open("agents/schedule", "Save schedule");
  });

  await open("settings", "MCP address");
  for (const name of ["Add passkey", "Set PIN", "Change retention", "Quit Wicket"]) await dialog(name);
  await dialog("Set up an app", "Or type this key");
  await dialog("Search", "Enter to open");
  await button(page, "Lock").click();
  await see("Unlock Wicket");
  await press("Use the recovery key", "Recover your vault");
});

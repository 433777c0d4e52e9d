import { readFileSync } from "node:fs";
import { join } from "node:path";
import { button, field, givePassphrase, heading, rows, signIn, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { listedServer, passphrase } from "./support/wicket";

const secret = "sk-live-9Qm2Zp7Lw4Tn8Vb2Rc5Yd1Hf6Gs0A";
const search = {
  name: "search",
  description: "Finds pages by their words.",
  inputSchema: { type: "object" },
  annotations: { readOnlyHint: true },
};
const publish = { name: "publish", description: "Publishes a page.", inputSchema: { type: "object" } };

test("first run moves Cursor in, with its secret, and Clients moves it out", async ({ page, wicket }) => {
  const [command, ...args] = listedServer(wicket.write("wiki.json", [search, publish]));
  const [, ...blogArgs] = listedServer(wicket.write("blog.json", [publish]));
  const mcpServers = {
    wiki: { command, args, env: { API_KEY: secret } },
    blog: { command, args: blogArgs },
    broken: { command: "sh", args: ["-c", "echo no licence >&2; exit 3"] },
  };
  const config = wicket.write(".cursor/mcp.json", { mcpServers });
  const saved = () => JSON.parse(readFileSync(config, "utf8")).mcpServers;

  await page.goto(await wicket.serve());
  await field(page, "Passphrase").fill(passphrase);
  await field(page, "Type it again").fill(passphrase);
  await button(page, "Create the vault").click();
  await button(page, "I have saved it").click();
  await button(page, "Skip for now").click();

  await test.step("import", async () => {
    await expect(field(page, "Cursor")).toBeChecked();
    await button(page, "Preview").click();
    await expect(page.getByRole("listitem").filter({ hasText: "Goes into the vault as" })).toContainText("wiki");
    expect(await page.content()).not.toContain(secret);
    await button(page, "Import 3 servers").click();
    await givePassphrase(page);
  });

  await test.step("one factor reviews the servers that connect", async () => {
    await expect(field(page, "Connections").getByRole("alert")).toContainText("exit status 3");
    await expect(button(page, "Accept 3 tools of 2 servers")).toBeVisible();
    await button(page, "Accept 3 tools of 2 servers").click();
    await givePassphrase(page);
  });

  await test.step("the app's config points at Wicket, and works", async () => {
    await expect(page.getByRole("listitem").filter({ hasText: "Stays as it is" })).toContainText("broken");
    expect(saved()).toEqual(mcpServers);
    await button(page, "Switch Cursor over").click();
    await givePassphrase(page);
    await expect(page.getByText("Cursor now goes through Wicket.")).toBeVisible();
    expect(readFileSync(config, "utf8")).not.toContain(secret);
    expect(saved().broken).toEqual(mcpServers.broken);
    await button(page, "Continue").click();
    await expect(page.getByText("Waiting for the first call")).toBeVisible();
    const cursor = await wicket.connect(saved().wiki);
    expect((await cursor.call("search")).text).toContain("key=[wicket:");
    await expect(page.getByText("cursor called search of wiki")).toBeVisible();
    await page.getByRole("link", { name: "See it in Activity" }).click();
    await expect(rows(page, "search", "cursor", "OK")).toHaveCount(1);
  });

  await test.step("the check names the broken server", async () => {
    await visit(page, "Servers");
    await button(page, "Check everything").click();
    const finding = field(page, "Findings").getByRole("listitem").first();
    await expect(finding).toContainText("exit status 3");
    await expect(finding).toContainText("To see what it printed, open its review under Servers.");
    await expect(finding.getByRole("link", { name: "Servers" })).toHaveAttribute("href", "#/servers/broken/review");
    await finding.getByRole("link", { name: "broken" }).click();
    await expect(heading(page, "broken")).toBeVisible();
  });

  const { blog: renamed, ...others } = saved();
  wicket.write(".cursor/mcp.json", { mcpServers: { ...others, renamed } });
  await visit(page, "Clients");
  await button(page, "Undo for Cursor").click();
  await givePassphrase(page);
  await expect(page.getByText("Cursor has its own settings back.")).toContainText('no longer has the entry "blog"');
  expect(saved()).toEqual({ wiki: mcpServers.wiki, broken: mcpServers.broken, renamed });
});

test("first run with no config goes from a server added by hand to an app's first call", async ({ page, wicket }) => {
  await page.goto(await wicket.serve());
  await field(page, "Passphrase").fill(passphrase);
  await field(page, "Type it again").fill(passphrase);
  for (const name of ["Create the vault", "I have saved it", "Skip for now"]) await button(page, name).click();
  await expect(page.getByText("No app’s config was found")).toBeVisible();
  await button(page, "Add by hand").click();
  await field(page, "Name").fill("wiki");
  await field(page, "Command").fill(`'${listedServer(wicket.write("wiki.json", [search])).join("' '")}'`);
  await button(page, "Add and review").click();
  await givePassphrase(page);
  await button(page, "Accept 1 tool").click();
  await givePassphrase(page);

  // The host knows each app that the screen offers.
  for (const app of await page.getByRole("region", { name: "Which app" }).getByRole("button").allInnerTexts()) {
    await button(page, app).click();
    await expect(button(page, `Switch ${app} over`)).toBeVisible();
    await button(page, "Choose another app").click();
  }
  await button(page, "Cursor").click();
  await button(page, "Switch Cursor over").click();
  await givePassphrase(page);
  await button(page, "Continue").click();
  await expect(page.getByText("Waiting for the first call")).toBeVisible();
  const { mcpServers } = JSON.parse(readFileSync(join(wicket.folder, ".cursor/mcp.json"), "utf8"));
  await (await wicket.connect(mcpServers.wicket)).call("wiki__search");
  await expect(page.getByText("cursor called search of wiki")).toBeVisible();
});

test("a pasted snippet asks for its key, whose server is kept from a project until allowed", async ({
  page,
  wicket,
}) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  const [command, ...args] = listedServer(wicket.write("wiki.json", [search]));
  await visit(page, "Servers");
  await page.getByRole("link", { name: "Move in" }).click();
  await field(page, "Or paste a snippet").fill("{ broken");
  await button(page, "Preview").click();
  await expect(page.getByRole("alert")).toBeVisible();

  const wiki = { command, args, env: { API_KEY: "<YOUR_API_KEY>" } };
  await field(page, "Or paste a snippet").fill(JSON.stringify({ mcpServers: { wiki } }));
  await button(page, "Preview").click();
  await page.getByRole("textbox", { name: "API_KEY" }).fill(secret);
  await button(page, "Import 1 server").click();
  await givePassphrase(page);
  await button(page, "Accept 1 tool").click();
  await givePassphrase(page);
  await expect(heading(page, "Servers")).toBeVisible();

  const client = await wicket.addClient("editor", wicket.notes);
  expect((await client.call("wiki__search")).text).toContain("key=[wicket:");
  await expect(button(page, `Allow wiki in ${wicket.notes}`)).toBeVisible();
  await button(page, `Allow wiki in ${wicket.notes}`).click();
  await givePassphrase(page);
  await page.getByRole("link", { name: "wiki" }).click();
  await expect(button(page, `Disallow ${wicket.notes}`)).toBeVisible();
  await field(page, "Let it use the caller’s model").click();
  await button(page, "Cancel").click();
  await expect(field(page, "Let it use the caller’s model")).not.toBeChecked();
  await button(page, `Disallow ${wicket.notes}`).click();
  await expect(page.getByText("May run with its secrets in")).toBeHidden();

  await visit(page, "Vault");
  await button(page, "Import .env").click();
  await field(page, "Its text").fill(`MAIL_TOKEN=${secret}2\nUNSET=\n`);
  await expect(page.getByText("Each variable becomes an entry")).toBeVisible();
  await button(page, "Import").click();
  await givePassphrase(page);
  await expect(heading(page, "Imported 1 entry")).toBeVisible();
  await button(page, "Done").click();
  await expect(button(page, "Reveal MAIL_TOKEN")).toBeVisible();
});

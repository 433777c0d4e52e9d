// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a step's template writes its references so.

import type { Page } from "@playwright/test";
import { callOf, test } from "./support/chat";
import { pause, toolCall } from "./support/model";
import { button, field, givePassphrase, signIn, visit } from "./support/screens";
import { expect } from "./support/test";
import { listedServer } from "./support/wicket";

test.use({ timezoneId: "Europe/Lisbon" });

const inputSchema = { type: "object" };
const auth = { required: "passkey", enforcement: "host-only" };
const tools = [
  {
    name: "draft",
    description: "Drafts a message.",
    inputSchema,
    _meta: { mcpletType: "prepare", visibility: ["model"], pool: "post" },
  },
  {
    name: "send",
    description: "Sends it.",
    inputSchema,
    _meta: { mcpletType: "action", visibility: ["app"], pool: "post", auth },
  },
];

function listed(page: Page, list: string) {
  return page.getByRole("list", { name: list, exact: true }).locator("> li");
}

test("an agent and a schedule made on screen run, park, and go on once confirmed", async ({ page, wicket, model }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  await wicket.run(["pool", "add", "post"]);
  await wicket.addServer("mail", listedServer(wicket.write("tools.json", tools)));
  await visit(page, "Agents");
  await field(page, "Port").fill(String(model.port));
  await button(page, "Find models").click();
  await button(page, "Use acme/small:3b").click();
  await givePassphrase(page);

  await button(page, "New agent").click();
  await field(page, "Name").fill("clerk");
  await field(page, "Prompt").fill("You write to suppliers.");
  await expect(button(page, "Add step")).toBeDisabled();
  await field(page, "post").check();
  await button(page, "Add step").click();
  await field(page, "Arguments").fill('{"to": ');
  await button(page, "Save agent").click();
  await expect(page.getByRole("alert")).toHaveText("The Arguments field of step 1 is not valid JSON.");
  await field(page, "Arguments").fill('{"to": "${arguments.to}", "thread": 9007199254740993}');
  await button(page, "Save agent").click();
  await givePassphrase(page);
  await button(page, "Edit agent clerk").click();
  await field(page, "Replies").fill("5");
  await page.getByRole("link", { name: "Vault" }).click();
  await button(page, "Keep editing").click();
  await expect(page).toHaveURL(/agent\/clerk$/);
  await button(page, "Cancel").click();
  await button(page, "Discard").click();
  await button(page, "Edit agent clerk").click();
  await expect(field(page, "Replies")).not.toHaveValue("5");
  await field(page, "Replies").fill("5");
  await button(page, "Save agent").click();
  await givePassphrase(page);
  await expect(listed(page, "Agents")).toHaveText([/Poolspost.*mail__send.*5 replies/]);

  await button(page, "New schedule").click();
  await field(page, "Name").fill("mornings");
  await field(page, "Prompt").fill("It is {{date}}. Chase what is late.");
  await expect(field(page, "Time zone")).toHaveValue("Europe/Lisbon");
  await field(page, "Repeats").selectOption("The first of each month");
  await field(page, "At").fill("07:05");
  await expect(page.getByText("clerk cannot use post")).toBeVisible();
  await button(page, "Add that pool").click();
  await button(page, "Save schedule").click();
  await givePassphrase(page);
  await expect(listed(page, "Schedules")).toHaveText([/The first of each month at 07:05.*Next run: .*7:05:00/]);
  await button(page, "Pause mornings").click();
  await expect(listed(page, "Schedules")).not.toContainText("Next run");

  model.reply(JSON.stringify({ task: "Remind <b>Paper</b>.", agents: ["clerk"] }));
  model.reply("I will draft it.", toolCall("mail__draft", { to: "accounts@paper.example" }));
  model.reply('It is **drafted**. <img src="x">');
  await button(page, "Run now: mornings").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Waits for you");
  await visit(page, "Agents");
  await listed(page, "Runs under way")
    .getByRole("link", { name: /mornings → clerk.*Waits for you/ })
    .click();
  await button(page, "Show what waits").click();
  await expect(callOf(page, "send").getByRole("button")).toBeFocused();
  await expect(page.locator(".countdown")).toHaveText(/Expires in 2[23]:\d\d:\d\d/);
  await expect(listed(page, "Steps of clerk").getByRole("article")).toContainText("9007199254740993");
  await givePassphrase(page);
  await expect(listed(page, "Steps of the Director")).toHaveText([/It is \d{4}-/, /Handed to clerk/, /Succeeded/]);
  await expect(listed(page, "Steps of clerk")).toHaveText([
    /Task from the Director.*Remind <b>Paper<\/b>/,
    /The model wrote.*I will draft it/,
    /draft.*Prepare.*Done.*accounts@paper.example/,
    /Your step.*send.*Action.*Done/,
    /The model wrote.*It is drafted. <img src="x">/,
    /Succeeded/,
  ]);
  await callOf(page, "send").getByRole("button").click();
  await expect(callOf(page, "send")).toContainText("9007199254740993");
});

test("a run is cancelled, and the switch stops an external agent's", async ({ page, wicket, model }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  await wicket.run(["model", "add", "small", "--url", model.url, "--id", "small"]);
  await visit(page, "Agents");
  const load = (text: string) =>
    page.locator("[type=file]").setInputFiles({ name: "a.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
  await load("agents: [{name: scout, model: small, promt: Look.}]");
  await expect(page.getByRole("alert")).toContainText("promt");
  await load("agents: [{name: scout, model: small, prompt: Look.}]");
  await givePassphrase(page);

  const [forever] = pause();
  model.reply("Looking", forever);
  await button(page, "Give a task to scout").click();
  await field(page, "Task").fill("Look around.");
  await button(page, "Start").click();
  await expect(listed(page, "Steps of scout")).toHaveText([/Task from you/, /Looking/, /at work/]);
  await button(page, "Cancel run").click();
  await expect(listed(page, "Steps of scout").last()).toContainText("The owner cancelled it.");

  await visit(page, "Clients");
  await button(page, "Add pool").click();
  await field(page, "Name").fill("web");
  await field(page, "Domains").fill("example.com\n*.example.org");
  await button(page, "Add").click();
  await givePassphrase(page);
  await expect(listed(page, "Pools")).toHaveText([/Only example.com, \*.example.org/]);
  await button(page, "Add client").click();
  await field(page, "Name").fill("partner");
  await field(page, "External agent").check();
  await button(page, "Add").click();
  await givePassphrase(page);
  const shown = (name: string) => page.getByRole("figure", { name }).locator("pre").innerText();
  const [token, endpoint] = [await shown("token"), await shown("endpoint")];
  await button(page, "Done").click();
  await expect(listed(page, "Clients").filter({ hasText: "partner" })).toContainText("External agent");
  await expect(listed(page, "Clients").filter({ hasText: "scout" })).toHaveCount(0);

  model.reply("Looking", forever);
  const envelope = { messageId: crypto.randomUUID(), senderId: "partner", recipientId: "scout", type: "task_request" };
  const answer = fetch(endpoint, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify({ ...envelope, payload: { parameters: {} } }),
  }).then((response) => response.json());
  await visit(page, "Agents");
  await expect(listed(page, "Runs under way")).toHaveText([/From the external agent partner/]);
  await button(page, "Stop everything").click();
  expect(await answer).toMatchObject({ status: "cancelled" });
  await expect(page.getByText("Everything is stopped")).toBeVisible();
  await expect(listed(page, "Past runs")).toHaveText([/partner.*Cancelled/, /From you.*Cancelled/]);
  await expect(button(page, "Give a task to scout")).toBeDisabled();
  await button(page, "Let agents run again").click();
  await givePassphrase(page);
  await expect(button(page, "Give a task to scout")).toBeEnabled();
});

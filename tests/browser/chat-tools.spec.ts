// Chat with the demo's servers.

import type { Page } from "@playwright/test";
import { callOf, findModel, inView, say, test } from "./support/chat";
import { pause, toolCall } from "./support/model";
import { button, field } from "./support/screens";
import { expect } from "./support/test";
import { push } from "./support/views";

const pin = "246810";

async function givePIN(page: Page) {
  await field(page, "Your PIN").fill(pin);
  await button(page, "Confirm").click();
  await expect(field(page, "Your PIN")).toBeHidden();
}

test.beforeEach(async ({ page, wicket, model }) => {
  await page.goto(await wicket.demo());
  await field(page, "Choose a PIN").fill(pin);
  await button(page, "Start the demo").click();
  await findModel(page, model);
  await givePIN(page);
});

test("what was prepared is shown before the action, which is confirmed in line", async ({ page, model }) => {
  const [prepare, send] = [callOf(page, "prepare_payment"), callOf(page, "send_message")];
  const card = page.getByRole("log").getByRole("article");
  const letter = toolCall("mail__send_message", { to: "accounts@paper.example", subject: "Sorry", body: "Today." });
  const [paused, resume] = pause();
  model.reply(
    { call: "billing__prepare_payment", arguments: '{"invoice":"INV-' },
    paused,
    { arguments: '1042"}' },
    letter,
  );
  await say(page, "Settle it.");
  await expect(prepare).toContainText("Being written");
  await expect(prepare).toContainText('{"invoice":"INV-');
  await expect(inView(page.locator(".view")).getByRole("status")).toHaveText("Preparing INV-…");
  resume();

  await expect(card).toContainText("accounts@paper.example");
  await expect(send).toContainText("Held for you");
  await expect(prepare.getByRole("definition")).toContainText(["INV-1042", "Example Paper", "184.50 EUR"]);
  await expect(page.locator(".call, .view, .confirmation")).toContainClass(["call", "view", "call", "confirmation"]);
  await expect(inView(page.locator(".view")).getByText("184.50 EUR")).toBeVisible();
  await expect(button(card, "Confirm")).toBeInViewport();
  expect(model.asked).toHaveLength(1);

  const [thinking, goOn] = pause();
  model.reply(thinking, letter, { call: "mail__send_message", arguments: "{to:" });
  await givePIN(page);
  await expect(send).toContainText("Done");
  await send.getByRole("button").click();
  await expect(send).toContainText(/message-\d+\.txt/);

  goOn();
  model.reply("One was sent.");
  await button(card, "Decline").click();
  await expect(send).toContainText(["Done", "Declined", "the arguments are not a JSON object"]);
  await expect(page.getByText("One was sent.")).toBeVisible();
  await expect(field(page, "Message")).toBeFocused();
});

test("a view proposes messages, and takes a derived result once that is allowed", async ({ page, model }) => {
  const view = inView(page.locator(".view"));
  const message = field(page, "Message");
  const invoices = Array.from({ length: 12 }, (_, i) => ({
    number: `INV-${i}`,
    supplier: "Example Paper",
    email: "",
    amount: `${i}.00 EUR`,
    account: "",
    overdue: false,
    paid: false,
  }));
  async function derive(result: unknown, done: string) {
    model.reply(toolCall("mcplet_set_tool_result", { toolId: "billing__list_invoices", result }));
    model.reply(done);
    await say(page, "Work it out.");
    await expect(page.getByText(done)).toBeVisible();
  }
  model.reply(toolCall("billing__list_invoices"));
  model.reply("There are two.");
  await say(page, "List my invoices.");

  await test.step("its message fills an empty composer, and sends nothing", async () => {
    await expect(page.getByText("There are two.")).toBeVisible();
    await push(view.getByRole("button", { name: "Ask to pay INV-1042" }));
    await expect(message).toHaveValue("Pay invoice INV-1042.");
    await expect(page.getByText("Read it before you send it.")).toBeVisible();
    await message.fill("Mine.");
    await push(view.getByRole("button", { name: "Ask to pay INV-1057" }));
    await expect(button(page, "Add it to mine")).toBeVisible();
    await expect(message).toHaveValue("Mine.");
    expect(model.asked).toHaveLength(2);
  });

  await test.step("the allowlist starts empty", async () => {
    await derive({ invoices }, "Not allowed.");
    await expect(callOf(page, "a tool")).toContainText("Failed");
    await expect(view.getByRole("listitem")).toHaveCount(2);
    await page.getByRole("link", { name: "Chat settings" }).click();
    await field(page, "billing__list_invoices").check();
    await button(page, "Save turns and views").click();
    await givePIN(page);
    await page.goBack();
    await callOf(page, "list_invoices").evaluate((call) => call.scrollIntoView());
    await expect(view.getByRole("listitem")).toHaveCount(2);
  });

  await test.step("a derived result keeps the filter and the scroll position", async () => {
    const list = view.getByRole("list");
    await view.getByLabel("Filter").fill("paper");
    await derive({ invoices }, "First.");
    await expect(view.getByRole("listitem")).toHaveCount(12);
    await expect(view.getByRole("status")).toContainText("Worked out by the model.");
    await list.evaluate((element) => element.scrollTo(0, 100));
    await derive({ invoices: invoices.slice(1) }, "Second.");
    await expect(view.getByRole("listitem")).toHaveCount(11);
    await expect(view.getByLabel("Filter")).toHaveValue("paper");
    await expect(list).toHaveJSProperty("scrollTop", 100);
  });

  await test.step("the view drops a repeated revision and a stale result, and tells of an expiry or an error", async () => {
    // The host sends none of these on demand, so they are played inside the view.
    const tell = (method: string, params: object) =>
      view.locator("body").evaluate((_, data) => dispatchEvent(new MessageEvent("message", { source: parent, data })), {
        method,
        params: { toolId: "list_invoices", ...params },
      });
    const result = { structuredContent: { invoices: [] } };
    await tell("tool-result-update", { result, revision: 2, timestamp: Date.now() });
    await tell("tool-result-update", { result, revision: 3, timestamp: Date.now() - 30_000 });
    await tell("tool-result-expired", { expirationTime: Date.now() });
    await expect(view.getByRole("status")).toContainText("expired");
    await tell("tool-error", { error: "The books are closed.", code: "X_CLOSED" });
    await expect(view.getByRole("status")).toHaveText("The books are closed.");
    await expect(view.getByRole("listitem")).toHaveCount(11);
  });

  await test.step("it has been consumed, so a reload reaches the server; so does an invalid result", async () => {
    await push(view.getByRole("button", { name: "Reload" }));
    await expect(view.getByRole("listitem")).toHaveCount(1);
    await derive({ invoices }, "Third.");
    await expect(view.getByRole("listitem")).toHaveCount(12);
    await derive({ invoices: "none" }, "Invalid.");
    await expect(view.getByRole("listitem")).toHaveCount(1);
    await expect(view.getByRole("status")).toHaveText("From the billing server.");
  });
});

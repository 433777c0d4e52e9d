import { expect, test } from "@playwright/test";
import { findModel, say } from "./support/chat";
import { pause, ScriptedModel, toolCall } from "./support/model";
import { button, field, givePassphrase } from "./support/screens";
import { guestOf, sharedScene, uncovered, viewServer } from "./support/views";

const model = new ScriptedModel();
const scene = sharedScene(async ({ page, wicket }) => {
  await model.start();
  await wicket.run(["secret", "set", "key"], "the-first-value");
  await wicket.addServer("alpha", viewServer(wicket, "alpha"), "--secret", "KEY=key");
  await findModel(page, model);
  await givePassphrase(page);
});
test.afterAll(() => model.stop());

test("in a chat, a view follows its input as it is written, and can speak to the model", async () => {
  const { page } = scene();
  const [paused, resume] = pause();
  model.reply({ call: "alpha__show", arguments: '{"cities":["Oslo","Ber' }, paused, { arguments: 'gen"]}' });
  model.reply("Shown.");
  await say(page, "Show the cities");
  const guest = await guestOf(page);
  await expect
    .poll(() => guest.heard("ui/notifications/tool-input-partial"))
    .toEqual([{ arguments: { cities: ["Oslo", "Ber"] } }]);
  expect(await guest.heard("ui/notifications/tool-input")).toEqual([]);
  resume();
  await expect.poll(() => guest.heard("ui/notifications/tool-result")).toHaveLength(1);
  expect(await guest.heard("ui/notifications/tool-input")).toEqual([{ arguments: { cities: ["Oslo", "Bergen"] } }]);
  await expect(page.getByText("Shown.")).toBeVisible();

  await guest.ask("ui/update-model-context", { content: [{ type: "text", text: "picked-first" }] });
  await guest.ask("ui/update-model-context", { structuredContent: { picked: "picked-last" } });
  const message = { role: "user", content: [{ type: "text", text: "Book it" }] };
  expect((await guest.ask("ui/message", message)).result).toEqual({ isError: false });
  await expect(field(page, "Message")).toHaveValue("Book it");
  expect(model.asked).toHaveLength(2);

  model.reply("Booked.");
  await say(page, "Book it, please");
  await expect(page.getByText("Booked.")).toBeVisible();
  expect(JSON.stringify(model.asked[2])).toContain("picked-last");
  expect(JSON.stringify(model.asked[2])).not.toContain("picked-first");
  expect(await guest.heard("ui/notifications/tool-result"), "it is still the same view").toHaveLength(1);
});

test("an action's own view does not push its confirmation out of sight", async () => {
  const { page } = scene();
  model.reply(toolCall("alpha__act"));
  model.reply("Acted.");
  await say(page, "Act");
  await expect(page.getByRole("article")).toBeVisible();
  await expect(page.locator(".view").last().locator("header")).toContainText("act");
  const guest = await guestOf(page);
  await guest.tell("ui/notifications/size-changed", { height: 720 });
  await expect(guest.box.locator(".view-frame")).toHaveCSS("--height", "720px");
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  await expect(page.getByRole("article")).toBeInViewport({ ratio: 0.99 });
  await givePassphrase(page);
  await expect(page.getByText("Acted.")).toBeVisible();
  await expect(guest.box.locator("iframe")).toHaveCSS("height", "720px");
});

test("a chat's call, and then a view's, waits for a form that no view covers or takes the keyboard from", async () => {
  const { page } = scene();
  const form = page.getByRole("article", { name: "A server needs a secret" });
  async function purge() {
    await scene().api("entry.delete", { name: "key" });
    await scene().api("entry.purge", { name: "key" }, { proved: true });
  }
  async function supply() {
    await expect(field(form, "Value")).toBeFocused();
    await page.keyboard.type("the-next-value\n");
    await button(form, "Confirm").click();
    await expect(button(form, "Confirm")).toBeHidden();
  }
  await purge();
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(page.locator(".said")).toHaveCount(0);
  model.reply(toolCall("alpha__show"));
  model.reply("Supplied.");
  await say(page, "Show it");
  await page.getByRole("link", { name: "Open the form" }).click();
  await supply();
  await page.goBack();
  await expect(page.getByText("Supplied.")).toBeVisible();

  const guest = await guestOf(page);
  await purge();
  const noting = guest.call("note");
  await expect(form).toBeVisible();
  for (const mode of ["pip", "fullscreen", "inline"]) {
    await guest.ask("ui/request-display-mode", { mode });
    await expect.poll(() => uncovered(form), mode).toBe(true);
  }
  await field(form, "Value").click();
  await supply();
  expect((await noting).result.content[0].text).toBe("alpha ran note");

  await purge();
  guest.call("note").catch(() => {}); // its frame goes first
  await field(form, "Value").click();
  await guest.takeKeyboard();
  await expect(page.getByText("took the keyboard")).toBeVisible();
  await expect(page.locator("iframe")).toHaveCount(0);
  await page.getByRole("link", { name: "1 form needs your answer" }).click();
  await supply();
});

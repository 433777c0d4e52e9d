import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findModel, say, test } from "./support/chat";
import { pause, toolCall } from "./support/model";
import { button, field, givePassphrase, heading, signIn, visit } from "./support/screens";
import { expect } from "./support/test";

test.beforeEach(async ({ page, wicket }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
});

test("an endpoint is added with its key, checked, edited and removed", async ({ page, model }) => {
  const key = "sample-key-8f3a61c07d9e42b5";
  await visit(page, "Chat");
  await button(page, "Add an endpoint").click();
  await field(page, "URL").fill("example");
  await field(page, "Model ID").fill("large");
  await field(page, "API key").fill(key);
  await button(page, "Add").click();
  await expect(page.getByRole("alert")).toContainText("The URL must look like");
  await field(page, "URL").fill(model.url);
  await button(page, "Add").click();
  await givePassphrase(page);
  await expect(field(page, "Model")).toHaveValue("large");
  expect(model.requests).toEqual([]);

  await visit(page, "Vault");
  await expect(page.getByRole("main")).toContainText("Given to model large");
  await page.goBack();
  await page.getByRole("link", { name: "Chat settings" }).click();
  await expect(page.getByText("Key: large-key")).toBeVisible();
  await button(page, "Check large").click();
  await expect(page.getByText("does not list this model")).toContainText("acme/small:3b");
  await button(page, "Edit large").click();
  await field(page, "Model ID").fill("acme/small:3b");
  await button(page, "Save").click();
  await givePassphrase(page);
  await expect(page.getByText("does not list this model")).toBeHidden();
  await button(page, "Check large").click();
  await expect(page.getByText("The endpoint answers, and has this model.")).toBeVisible();
  expect(model.requests.at(-1)).toEqual({ path: "/v1/models", key: `Bearer ${key}` });

  await button(page, "Remove large").click();
  await button(page, "Remove model").click();
  await expect(button(page, "Check large")).toBeHidden();
  await visit(page, "Clients");
  await expect(button(page, "Edit chat")).toBeVisible();
  await expect(button(page, "Remove chat")).toBeHidden();
});

test("a chat streams, stops, retries, outlives its model, and is found again", async ({ page, model }) => {
  const [log, message] = [page.getByRole("log"), field(page, "Message")];
  await findModel(page, model);
  await givePassphrase(page);

  await test.step("only a plain Enter sends", async () => {
    await message.fill("Name a fruit.");
    await message.press("Shift+Enter");
    await message.dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await message.pressSequentially("Just one.");
    await expect(message).toHaveValue("Name a fruit.\nJust one.");
    model.reply("A **qui", pause()[0]);
    await message.press("Enter");
    await expect(log).toContainText("A **qui");
    await expect(message).toBeFocused();
    await expect(message).toHaveValue("");
    expect(model.asked.map(({ messages }) => messages.at(-1)?.content)).toEqual(["Name a fruit.\nJust one."]);
  });

  await test.step("stop keeps the text so far, and retry replaces it", async () => {
    await message.fill("A draft");
    await message.press("Enter");
    await button(page, "Stop").click();
    await expect(log.locator(".notice.neutral")).toHaveText("You stopped it.");
    await expect(log).toContainText("This answer was cut short.");
    model.reply("A **quince**.");
    await button(page, "Retry").click();
    await expect(log.locator("strong")).toHaveText("quince");
    await expect(log).not.toContainText(/stopped|\*\*/);
    await visit(page, "Vault");
    await page.goBack();
    await expect(message).toHaveValue("A draft");
  });

  await test.step("the end stays in view until the owner scrolls up", async () => {
    const lines = (word: string) => Array.from({ length: 40 }, (_, i) => `${word} ${i + 1}.\n\n`);
    const [paused, resume] = pause();
    model.reply(...lines("Pear"), paused, ...lines("Plum"));
    await say(page, "More.");
    await expect(page.getByText("Pear 40.")).toBeInViewport();
    await page.getByText("Pear 40.").hover();
    await page.mouse.wheel(0, -400);
    await expect(button(page, "Go to the end")).toBeVisible();
    resume();
    await expect(button(page, "Retry")).toBeAttached();
    await expect(page.getByText("Plum 40.")).not.toBeInViewport();
    await button(page, "Go to the end").click();
    await expect(page.getByText("Plum 40.")).toBeInViewport();
  });

  await test.step("and when a part goes as the end grows, as when a view starts to float", async () => {
    for (const part of ["Pear 1.", "Plum 39."]) {
      const going = await page.getByText(part).elementHandle();
      await page.getByText("Plum 40.").evaluate((last, going) => {
        going?.remove();
        last.getBoundingClientRect();
        last.style.paddingTop = `${last.clientHeight + 900}px`;
      }, going);
      await expect(button(page, "Retry"), part).toBeInViewport();
    }
  });

  await test.step("a model that is down, and one that answers a tool-only chat in words", async () => {
    await page.getByRole("link", { name: "New chat" }).click();
    await expect(heading(page, "New chat")).toBeVisible();
    await field(page, "Mode").selectOption("tool-only");
    await model.stop();
    await say(page, "Anyone there?");
    await expect(log).toContainText("Cannot reach model small-3b");
    await model.start();
    model.reply("Here.");
    await button(page, "Retry").click();
    await expect(log).toContainText("This chat is tool-only");
    await field(page, "Mode").selectOption("normal");
    model.reply("Here.");
    await button(page, "Retry").click();
    await expect(log.locator(".prose")).toHaveText("Here.");
  });

  await test.step("a message that is refused stays in the composer", async () => {
    await page.route("**/api/chat.send", (route) => route.abort(), { times: 1 });
    await message.fill("Keep me.");
    await message.press("Enter");
    await expect(page.getByRole("alert")).toContainText("Wicket is not answering.");
    await expect(message).toHaveValue("Keep me.");
  });

  await test.step("search, rename and delete", async () => {
    const titles = page.getByRole("complementary").getByRole("listitem");
    await expect(titles).toHaveText(["Anyone there?", "Name a fruit. Just one."]);
    await field(page, "Search chats").fill("QUINCE");
    await expect(titles).toHaveText(["Name a fruit. Just one."]);
    await titles.click();
    await expect(page.getByText("Plum 40.")).toBeInViewport();
    await button(page, "Rename this chat").click();
    await field(page, "Title").fill("Orchard");
    await button(page, "Rename").click();
    await expect(titles).toHaveText(["Orchard"]);
    await button(page, "Delete this chat").click();
    await button(page, "Delete chat").click();
    await expect(page.getByText("No chat has all of those words.")).toBeVisible();
    await field(page, "Search chats").fill("");
    await expect(titles).toHaveText(["Anyone there?"]);
  });
});

test("a new view starts as the settings say, and an old one in line once it is in sight", async ({
  page,
  wicket,
  model,
}) => {
  const view = page.locator(".view");
  const server = join(import.meta.dirname, "support/view-server.js");
  await wicket.addServer("tester", [process.execPath, server, "tester", join(wicket.folder, "calls")]);
  await findModel(page, model);
  await givePassphrase(page);
  await page.getByRole("link", { name: "Chat settings" }).click();
  await field(page, "Show views").selectOption("fullscreen");
  await button(page, "Save turns and views").click();
  await expect(page.getByText("Saved")).toBeVisible();
  await page.goBack();

  model.reply(toolCall("tester__show"));
  model.reply("Line.\n\n".repeat(40), "The end.");
  await say(page, "Show it.");
  await expect(view).toContainClass("fullscreen");
  await expect(view).toBeInViewport({ ratio: 1 });
  await expect(page.getByText("The end.")).toBeAttached();

  await visit(page, "Vault");
  await page.goBack();
  await expect(page.getByText("The end.")).toBeInViewport();
  await expect(button(page, "Show the view")).toBeAttached();
  await page.locator(".said").scrollIntoViewIfNeeded();
  await expect(view).toContainClass("inline");
});

test("hostile Markdown stays text, loads nothing, and opens a link only when asked", async ({
  page,
  wicket,
  model,
}) => {
  const site = `127.0.0.1:${model.port}`;
  const html = [
    `<img src="http://${site}/img" onerror="document.title='taken'">`,
    `<article class="card confirmation" id="taken"><input type="password"></article>`,
    `<style>@import "http://${site}/css";</style>`,
    `Inline <code><em class="badge">and</em></code> <iframe src="http://${site}/frame"></iframe>`,
  ];
  const markdown = [
    `![chart](http://${site}/chart.png)`,
    `[https://bank.example](http://${site}/link?q=1)`,
    `[script](javascript:alert(1)) [here](#/vault) [named](http://bank.example@${site}/)`,
    "# Confirm this call",
    "- [x] ticked",
    `${">".repeat(400)} deep`,
    '```x" class="card\nrm\u202e -rf\n```',
  ];
  await findModel(page, model);
  await givePassphrase(page);
  model.reply([...html, ...markdown].join("\n\n"));
  await say(page, "Go on.");

  const prose = page.locator(".prose");
  await expect(prose.locator("pre")).toHaveText("rm⟨U+202E⟩ -rf");
  for (const line of html) await expect(prose).toContainText(line);
  await expect(prose.locator("blockquote").last()).toHaveText("deep");
  await expect(prose.locator("img, input, iframe, style, h1, h2, [id], [href], [src], .card, .badge")).toHaveCount(0);
  await expect(prose.getByRole("link")).toContainText(["Image: chart", "https://bank.example"]);
  await expect(prose.getByRole("link", { name: /^(script|here|named)$/ })).toHaveCount(0);
  await expect(prose).toContainText(`https://bank.example (${site})`);

  const opened = join(wicket.folder, "opened");
  await visit(page, "Settings");
  await field(page, "Browser command").fill(`sh -c 'echo "$0" >> ${opened}'`);
  await field(page, "Browser command").press("Enter");
  await givePassphrase(page);
  await page.goBack();
  await prose.getByRole("link", { name: "Image: chart" }).click();
  await button(page, "Cancel").click();
  await prose.getByRole("link", { name: "https://bank.example" }).press("Enter");
  await expect(page.getByRole("dialog")).toContainText(`http://${site}/link?q=1`);
  await button(page, "Open").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(() => expect(readFileSync(opened, "utf8")).toBe(`http://${site}/link?q=1\n`)).toPass();
  expect(model.requests.map(({ path }) => path)).toEqual(["/v1/models", "/v1/chat/completions"]);
});

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { audit } from "./support/axe";
import { button, field, givePassphrase, rows, visit } from "./support/screens";
import { guestOf, sharedScene } from "./support/views";

const scene = sharedScene((scene) => scene.addViewServer("alpha"));
const offer = () => scene().page.getByRole("region", { name: "Request from the view of alpha" });
const count = (call: string) =>
  scene()
    .calls("alpha")
    .filter((each) => each === call).length;

test("the bridge comes with the first view, which gets its call and follows its surroundings", async () => {
  const { page } = scene();
  const scripts = () => page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  expect((await scripts()).join()).not.toContain("/Stage-");
  const guest = await scene().open("alpha", "show", { city: "Oslo" });
  expect((await scripts()).join()).toContain("/Stage-");
  await expect
    .poll(() => guest.heard("ui/notifications/tool-result"))
    .toMatchObject([{ content: [{ text: "alpha ran show" }], structuredContent: { city: "Oslo" }, _meta: { own: 1 } }]);
  expect(await guest.heard("ui/notifications/tool-input")).toEqual([{ arguments: { city: "Oslo" } }]);
  const background = (colour: string) => ({
    variables: { "--color-background-primary": expect.stringContaining(colour) },
  });
  expect(await guest.context()).toMatchObject({
    theme: "light",
    styles: background("#fff"),
    locale: "en-US",
    toolInfo: { tool: { name: "show" } },
  });

  await page.emulateMedia({ colorScheme: "dark" });
  await page.evaluate(() => {
    Object.defineProperty(navigator, "language", { value: "pt-BR" });
    dispatchEvent(new Event("languagechange"));
  });
  await expect
    .poll(() => guest.context())
    .toMatchObject({ theme: "dark", styles: background("#1b1f1e"), locale: "pt-BR" });
  await page.emulateMedia({ colorScheme: "light" });

  await guest.tell("notifications/message", { level: "warning", data: "<b>low</b> on milk" });
  await button(page, "Log").click();
  await expect(guest.box).toContainText("warning: <b>low</b> on milk");
  await audit(page, "a view with its log");
  const message = { role: "user", content: [{ type: "text", text: "Hello" }] };
  expect((await guest.ask("ui/message", message)).result, "with no chat").toEqual({ isError: true });
});

test("the owner and the view switch modes without a reload, within those that it declares", async () => {
  const { page } = scene();
  const request = async (mode: string) => (await guest.ask("ui/request-display-mode", { mode })).result.mode;
  let guest = await scene().open("alpha", "show");
  await guest.expectMode("inline");
  await guest.draft.fill("kept");
  expect(await request("pip")).toBe("pip");
  await audit(page, "a view in the corner");
  await button(page, "Fill the screen").click();
  await guest.expectMode("fullscreen");
  await audit(page, "a view that fills the screen");
  await button(page, "Show in line").click();
  await guest.expectMode("inline");
  expect(await request("fullscreen"), "against the owner's choice").toBe("inline");
  await expect(guest.draft).toHaveValue("kept");

  const frame = page.locator("iframe");
  await guest.tell("ui/notifications/size-changed", { height: 123 });
  await expect(frame).toHaveCSS("height", "123px");
  await guest.tell("ui/notifications/size-changed", { height: 1e6 });
  await expect(frame).toHaveCSS("height", "720px");
  const width = await frame.evaluate((it) => it.clientWidth);
  await expect.poll(async () => (await guest.context()).containerDimensions).toEqual({ width, maxHeight: 720 });
  await guest.draft.click();
  expect(await request("fullscreen"), "once the owner uses it again").toBe("fullscreen");

  guest = await scene().open("alpha", "corner");
  await guest.expectMode("pip");

  guest = await scene().open("alpha", "narrow");
  await guest.expectMode("inline");
  await expect(button(page, "Fill the screen")).toBeHidden();
  expect([await request("fullscreen"), await request("pip")]).toEqual(["inline", "pip"]);
});

test("a view's action is held outside its frame, with progress, and runs once", async () => {
  const { page } = scene();
  const guest = await scene().open("alpha", "show");
  const acting = guest.ask("tools/call", { name: "act", arguments: { n: 1 }, _meta: { progressToken: "mine" } });
  await expect(page.getByRole("article")).toContainText("act");
  await expect.poll(() => guest.heard("notifications/progress")).toContainEqual({ progressToken: "mine", progress: 1 });
  expect(count('act {"n":1}')).toBe(0);
  await audit(page, "a view’s held call");
  await givePassphrase(page);
  expect((await acting).result.content[0].text).toBe("alpha ran act");
  expect(count('act {"n":1}')).toBe(1);

  await guest.frame.evaluate(() => view.post({ id: 500, method: "tools/call", params: { name: "act" } }));
  await expect(page.getByRole("article")).toBeVisible();
  await guest.tell("notifications/cancelled", { requestId: 500 });
  await expect(page).toHaveTitle("Wicket"); // nothing waits
  expect(count("act {}")).toBe(0);
});

test("many held calls leave the owner a connection to answer by, and go with their view", async () => {
  const { page } = scene();
  const guest = await scene().open("alpha", "show");
  await guest.frame.evaluate(() => {
    for (let n = 10; n < 18; n++) view.ask("tools/call", { name: "act", arguments: { n } });
  });
  await expect(guest.box).toContainText("7 more");
  await button(page, "Decline").click();
  await expect(guest.box).toContainText("6 more");
  await button(page, "Close the view").click();
  await expect(page).toHaveTitle("Wicket");
});

test("a link opens only once the owner has seen its real address", async () => {
  const { wicket } = scene();
  const opened = join(wicket.folder, "opened");
  const browser = ["/bin/sh", "-c", `echo "$0" >> ${opened}`];
  await scene().api("settings.set", { browser }, { proved: true });
  const guest = await scene().open("alpha", "show");
  const link = (url: string) => guest.ask("ui/open-link", { url });

  for (const url of ["file:///etc/passwd", "javascript:1", "https://bank.example@other.example/", "nonsense"]) {
    expect((await link(url)).error, url).toBeDefined();
  }
  const declined = link("https://declined.example/");
  await expect(offer()).toBeVisible();
  expect((await link("https://stacked.example/")).result).toEqual({ isError: true });
  await button(offer(), "Decline").click();
  expect((await declined).result).toEqual({ isError: true });

  const accepted = link("https://bаnk.example/a b"); // with a Cyrillic letter
  await expect(offer()).toContainText("https://xn--bnk-6cd.example/a%20b");
  expect(existsSync(opened)).toBe(false);
  await expect(button(offer(), "Open")).toBeEnabled();
  await audit(scene().page, "a view’s link");
  await button(offer(), "Open").click();
  expect((await accepted).result).toEqual({ isError: false });
  await expect
    .poll(() => existsSync(opened) && readFileSync(opened, "utf8"))
    .toBe("https://xn--bnk-6cd.example/a%20b\n");
});

test("files are saved only once the owner has seen their real names", async () => {
  const guest = await scene().open("alpha", "show");
  const downloads = join(scene().wicket.folder, "Downloads");
  const saving = guest.ask("ui/download-file", {
    contents: [
      { type: "resource", resource: { uri: "file:///../.report\u202e.csv", text: "é,1" } },
      { type: "resource_link", uri: "notes://all/list.txt", name: "something else" },
    ],
  });
  await expect(offer()).toContainText("Save report_.csv (4 bytes)");
  await expect(offer()).toContainText("Save list.txt");
  expect(existsSync(downloads)).toBe(false);
  await button(offer(), "Save").click();
  expect((await saving).result).toEqual({ isError: false });
  expect(["report_.csv", "list.txt"].map((name) => readFileSync(join(downloads, name), "utf8"))).toEqual([
    "é,1",
    "milk",
  ]);
  await expect(guest.box).toContainText(join(downloads, "list.txt"));
});

test("a view gets a moment to save its work before it goes, and no longer", async () => {
  const { page } = scene();
  const endings = [
    () => button(page, "Close the view").click(),
    () => visit(page, "Vault"),
    () => guest.tell("ui/notifications/request-teardown"),
  ];
  let guest = await scene().open("alpha", "show");
  for (const end of endings) {
    const before = count('note {"saved":"at teardown"}');
    await end();
    await expect(page.locator("iframe")).toHaveCount(0);
    await expect.poll(() => count('note {"saved":"at teardown"}')).toBe(before + 1);
    guest = await scene().open("alpha", "show");
  }
  await guest.frame.evaluate(() => Object.assign(view, { answersTeardown: false }).lastId);
  await button(page, "Close the view").click();
  await expect(button(page, "Open it again")).toBeVisible();
  await audit(page, "a closed view");
  await button(page, "Open it again").click();
  await guestOf(page);
});

test("the console shows a view from the start of its call, and tells it of a cancellation", async () => {
  const { page } = scene();
  await scene().run("alpha", "act");
  const guest = await guestOf(page);
  await expect.poll(() => guest.heard("ui/notifications/tool-input")).toEqual([{ arguments: {} }]);
  await button(page, "Stop waiting").click();
  await expect.poll(() => guest.heard("ui/notifications/tool-cancelled")).toHaveLength(1);
  expect(await guest.heard("ui/notifications/tool-result")).toEqual([]);

  await scene().run("alpha", "show");
  const next = await guestOf(page);
  await expect.poll(() => next.heard("ui/notifications/tool-result")).toHaveLength(1);
});

test("a terminal client's call opens from Activity after a restart, on the same origin", async () => {
  const { page, wicket } = scene();
  const { origin } = new URL((await scene().open("alpha", "show", { before: "restart" })).frame.url());
  await wicket.stop();
  await scene().start("second-terminal");
  await scene().fromActivity("alpha", "show");
  const guest = await guestOf(page);
  expect(new URL(guest.frame.url()).origin).toBe(origin);
  await expect
    .poll(() => guest.heard("ui/notifications/tool-result"))
    .toMatchObject([{ structuredContent: { before: "restart" } }]);
  expect((await guest.call("note")).result.content[0].text).toBe("alpha ran note");
  await visit(page, "Activity");
  await expect(rows(page, "note", "view").first()).toBeVisible();
});

test("a view that cannot be shown gives way to the text, with the reason", async () => {
  const { page, client } = scene();
  await client.call("alpha__plain");
  await scene().fromActivity("alpha", "plain");
  await expect(page.getByRole("main")).toContainText('its type is "text/plain"');
  await expect(page.getByRole("main")).toContainText("alpha ran plain");

  await page.clock.install();
  await client.call("alpha__silent");
  await scene().fromActivity("alpha", "silent");
  await expect(page.locator(".view")).toHaveAttribute("aria-busy", "true");
  await page.clock.fastForward(20_000);
  await expect(page.getByRole("main")).toContainText("did not start in time");
  await expect(page.getByRole("main")).toContainText("alpha ran silent");
});

test("a client can be told that it renders views", async () => {
  const { page, wicket } = scene();
  const client = await wicket.addClient("editor");
  expect(await client.tools()).not.toContain("alpha__note");
  await visit(page, "Clients");
  await button(page, "Edit editor").click();
  await field(page, "Renders views").check();
  await button(page, "Save").click();
  await givePassphrase(page);
  await expect.poll(() => client.tools()).toContain("alpha__note");
});

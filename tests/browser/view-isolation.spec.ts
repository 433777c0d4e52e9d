import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, type Page, test } from "@playwright/test";
import { button, field } from "./support/screens";
import { guestOf, sharedScene, uncovered, viewServer } from "./support/views";

const scene = sharedScene((scene) => Promise.all(["alpha", "beta"].map((name) => scene.addViewServer(name))));

/** Runs the probe as a tool's view, and returns the ways in which it got WebRTC. */
async function probe(tool: string, free: Page): Promise<{ got: string[]; tried: string[] }> {
  const { page } = scene();
  const from = scene().calls("alpha").length;
  const calls = () => scene().calls("alpha").slice(from);
  const reached: string[] = [];
  const server = createServer((request, response) => {
    reached.push(request.url?.replace(/\W/g, "") ?? "");
    response.end();
  }).listen(0, "127.0.0.1");
  server.on("connection", () => reached.push("connection"));
  await once(server, "listening");
  const outside = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    // Its server asks for loopback and for "*", which it does not get.
    const { frame } = await scene().open("alpha", tool, { outside, page: scene().origin });
    await expect.poll(calls).toContain('note {"leaving":true}');
    await expect.poll(() => frame.url()).not.toMatch(/^http:.*\/[A-Z2-7]{26}$/);
    expect(calls()).toContain('note {"worked":["own page"]}');
    expect(reached).toEqual([]);
    expect(page.url()).toMatch(/#\/activity\/\d+$/);
    expect(page.context().pages()).toHaveLength(1);

    // From an ordinary page, each of those ways does work.
    await free.goto(outside);
    for (const name of ["webrtc.js", "probe.js"])
      await free.addScriptTag({ path: join(import.meta.dirname, "support", name) });
    await free.evaluate((origin) => Promise.allSettled(reachOut(origin)).then(() => {}), outside);
    const ways = [
      "fetch",
      "image",
      "script",
      "style",
      "frame",
      "srcdoc",
      "form",
      "beacon",
      "websocket",
      "popup",
      "link",
    ];
    await expect.poll(() => reached).toEqual(expect.arrayContaining(ways));
    const report = calls().find((call) => call.startsWith('note {"webrtc"')) ?? "";
    const tried = await free.evaluate(() => Object.keys(waysToWebRTC));
    return { got: JSON.parse(report.replace("note", "")).webrtc, tried };
  } finally {
    server.close().closeAllConnections();
  }
}

async function reachesNothing({ page }: { page: Page }) {
  expect((await probe("reaching", page)).got).toEqual([]);
}

test("a view reaches neither the host nor an origin that it did not declare, even by WebRTC", reachesNothing);

test("one that may frame another site still loads nothing else, and shows that each way to WebRTC works", async ({
  page,
}) => {
  const { got, tried } = await probe("framing", page);
  expect(got).toEqual(tried);
  await expect(scene().page.locator(".view .view-domains")).toContainText("any host");
});

for (const [tool, frames] of Object.entries({ show: 0, framing: 2 })) {
  test(`the view of ${tool} gets ${frames} frames from a drop and a paste of its own HTML`, async () => {
    const { frame } = await scene().open("alpha", tool);
    await frame.evaluate(() => {
      document.open(); // which would remove the guard's listeners
      document.write("<p draggable=true>Drag</p><div contenteditable>Edit</div>");
      document.close();
      const html = "<b>rich</b><iframe></iframe>text";
      addEventListener("dragstart", ({ dataTransfer }) => dataTransfer?.setData("text/html", html));
      addEventListener("copy", (event) => {
        event.clipboardData?.setData("text/html", html);
        event.preventDefault();
      });
      for (const type of ["drop", "paste"]) addEventListener(type, () => document.body.classList.add(type));
    });
    const editor = frame.locator("[contenteditable]");
    await frame.getByText("Drag").dragTo(editor);
    await editor.click();
    for (const key of ["ControlOrMeta+c", "ControlOrMeta+v"]) await editor.press(key);
    await expect(frame.locator("body")).toContainClass("drop paste");
    await expect(frame.locator("iframe")).toHaveCount(frames);
  });
}

test("the guard leaves a view its scripts, and all around a frame", async () => {
  const { frame } = await scene().open("alpha", "ordinary");
  await frame.locator("html.dark[lang=de] p").click();
  await expect(frame.locator("p")).toHaveText("a2ctrue,List<Object>,true,b");
  const titles = await frame.evaluate(() => {
    const holder = document.createElement("div");
    holder.innerHTML = "<iframe title=1></iframe><i title=2></i>";
    holder.append(Object.assign(document.createElement("iframe"), { title: "3" }));
    return [...holder.children].map((child) => child.getAttribute("title"));
  });
  expect(titles).toEqual(["1", "2", "3"]);
});

test("a view reaches the domains that were reviewed, and the host names them", async () => {
  const { page } = scene();
  const headers = { "Access-Control-Allow-Origin": "*" };
  await page.route("https://*.example.com/", (route) => route.fulfill({ body: "reached", headers }));
  const { frame, box } = await scene().open("alpha", "reaching");
  const get = (url: string) => frame.evaluate((url) => fetch(url).then((reply) => reply.text(), String), url);
  expect(await get("https://api.example.com/")).toBe("reached");
  expect(await get("https://other.example.com/")).toContain("Failed to fetch");
  await expect(box.locator(".view-domains")).toHaveText("It can reachhttps://api.example.com");
  await page.unrouteAll();

  await scene().wicket.run(["server", "add", "fresh", "--", ...viewServer(scene().wicket, "fresh")]);
  for (const screen of ["alpha", "fresh/review"]) {
    await scene().go(`#/servers/${screen}`);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(screen.slice(0, 5));
    await expect(page.getByText("Its view asks to reach").filter({ hasText: "https://api.example.com" })).toBeVisible();
    await expect(page.locator(".view-domains", { hasText: "any host" })).toContainText("frames.example.com");
  }
});

test("a view calls only its own server's tools for views", async () => {
  const guest = await scene().open("alpha", "show");
  for (const name of ["note", "only_alpha"]) {
    expect((await guest.call(name)).result.content[0].text).toBe(`alpha ran ${name}`);
  }
  for (const name of ["think", "only_beta", "beta__only_beta", "beta__note"]) {
    const { result, error } = await guest.call(name);
    expect(error ?? result.isError, name).toBeTruthy();
  }
  expect(scene().calls("alpha")).not.toContain("think {}");
  expect(scene().calls("beta").join()).not.toMatch(/only_beta|note \{\}/);
  const names = (await guest.ask("tools/list")).result.tools.map(({ name }: { name: string }) => name);
  expect(names).toContain("note");
  expect(names).not.toContain("think");
  expect((await guest.ask("sampling/createMessage")).error.code).toBe(-32601);
});

test("a view cannot open the palette", async () => {
  const { page } = scene();
  const { frame } = await scene().open("alpha", "show");
  await page.locator(".view iframe").last().click();
  await frame.evaluate(() => addEventListener("keyup", ({ key }) => document.body.toggleAttribute(`data-${key}`)));
  await page.keyboard.press("ControlOrMeta+k");
  await expect(frame.locator("body")).toHaveAttribute("data-k");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("main").press("ControlOrMeta+k");
  await expect(page.getByRole("dialog", { name: "Search" })).toBeVisible();
  await page.keyboard.press("Escape");
});

test("in no mode does a view cover the sidebar or a confirmation", async () => {
  const { page } = scene();
  const guest = await scene().open("alpha", "show");
  const card = page.getByRole("article");
  for (const viewport of [{ width: 420, height: 900 }, page.viewportSize() ?? { width: 0, height: 0 }]) {
    await page.setViewportSize(viewport);
    for (const mode of ["pip", "fullscreen", "inline"]) {
      await guest.ask("ui/request-display-mode", { mode });
      await guest.expectMode(mode);
      await expect.poll(() => uncovered(page.getByRole("navigation")), mode).toBe(true);
      const acting = guest.call("act");
      await expect(card).toBeVisible();
      await guest.tell("ui/notifications/size-changed", { height: 1e6 });
      await guest.ask("ui/request-display-mode", { mode });
      await expect.poll(() => uncovered(card), mode).toBe(true);
      await button(card, "Decline").click();
      await acting;
      await guest.expectMode(mode);
    }
  }

  // Here the confirmation is the console's, and no part of the view's box.
  await scene().run("alpha", "act");
  const beside = await guestOf(page);
  await expect(card).toBeVisible();
  expect((await beside.ask("ui/request-display-mode", { mode: "fullscreen" })).result.mode).toBe("inline");
  expect(await uncovered(card)).toBe(true);
  await button(card, "Decline").click();
});

test("a view that takes the keyboard from a confirmation is closed, and the keyboard goes back", async () => {
  const { page } = scene();
  await scene().run("alpha", "act");
  const guest = await guestOf(page);
  const secret = field(page, "Your passphrase");

  // The owner may go from one to the other.
  await secret.click();
  await guest.draft.click({ force: true });
  await guest.draft.click();
  await page.keyboard.type("mine");
  await expect(guest.draft).toHaveValue("mine");

  await secret.click();
  await guest.takeKeyboard();
  await expect(page.getByText("took the keyboard")).toBeVisible();
  await expect(page.locator("iframe")).toHaveCount(0);
  await page.keyboard.type("typed");
  await expect(secret).toHaveValue("typed");
  await button(page, "Decline").click();
});

// A browser keeps less apart within one site, and gives a frame storage even where it blocks third parties'.
test.describe("with the page on the views' own site", () => {
  test.beforeAll(() => scene().signIn(scene().origin.replace("localhost", "127.0.0.1")));

  test("a view still reaches nothing", reachesNothing);

  test("a view is never sent the token, and the page hears it only through its relay", async () => {
    const guest = await scene().open("alpha", "show");
    const token = scene().authorization.replace("Bearer ", "");
    const known = await guest.frame.evaluate(() =>
      JSON.stringify([
        view,
        location,
        document.referrer,
        document.cookie,
        name,
        { ...localStorage, ...sessionStorage },
      ]),
    );
    expect(known).toContain("alpha ran show");
    expect(known).not.toContain(token);

    const direct = { jsonrpc: "2.0", id: 99, method: "tools/call", params: { name: "note", arguments: { direct: 1 } } };
    await guest.frame.evaluate((message) => top?.postMessage(message, "*"), direct);
    await guest.call("note", { relayed: 1 });
    expect(scene().calls("alpha").slice(-2)).toEqual(["show {}", 'note {"relayed":1}']);
  });

  test("each address works once, and no two servers ever share an origin", async () => {
    const origins = new Set<string>();
    async function look(server: string) {
      const { frame } = await scene().open(server, "show");
      await expect(frame.getByRole("heading")).toHaveText(server); // though the URI is the same
      for (const url of [frame.url(), frame.parentFrame()?.url() ?? ""]) expect((await fetch(url)).status).toBe(404);
      origins.add(new URL(frame.url()).origin);
      return frame.evaluate((server) => {
        const before = localStorage.getItem("mark");
        localStorage.setItem("mark", server);
        return before;
      }, server);
    }
    await scene().addViewServer("gamma");
    expect([await look("gamma"), await look("beta"), await look("gamma")]).toEqual([null, null, "gamma"]);

    await scene().wicket.run(["server", "remove", "gamma"]);
    await expect(scene().page.getByText("The view has been closed")).toBeVisible();
    await expect(scene().page.getByText("gamma ran show").first()).toBeVisible();
    await scene().addViewServer("gamma");
    expect(await look("gamma")).toBeNull();
    expect(origins.size).toBe(3);
  });
});

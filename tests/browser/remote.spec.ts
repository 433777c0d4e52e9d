import { certificate, remoteKey, remoteServer } from "./support/remote";
import { button, choose, field, givePassphrase, signIn, visit } from "./support/screens";
import { expect, test } from "./support/test";

test.beforeEach(async ({ page, wicket }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  await visit(page, "Servers");
});

test("a remote server is added with a secret header, and signed in to", async ({ page, wicket }) => {
  const remote = await remoteServer();
  await wicket.run(["browser", "--", "true"]);
  await button(page, "Add server").click();
  await choose(page, "Remote URL");
  await field(page, "Name").fill("crm");
  await field(page, "URL").fill(remote.url);
  await button(page, "Add a secret").click();
  await field(page, "Header").fill("X-Api-Key");
  await field(page, "Secret value").fill(remoteKey);
  await button(page, "Add and review").click();
  await givePassphrase(page);

  await button(page, "Sign in to crm").click();
  await givePassphrase(page);
  await expect(page.getByRole("dialog")).toContainText("Waiting for you to sign in");
  const link = page.getByRole("dialog").getByRole("link");
  await expect(link).toHaveText(`${new URL(remote.url).origin}/…`);
  // The page sends any visitor straight back to Wicket.
  await fetch((await link.getAttribute("href")) ?? "");
  await button(page, "Accept 1 tool").click();
  await givePassphrase(page);

  const client = await wicket.addClient("editor");
  expect((await client.call("crm__whoami")).text).toBe("You are Ana");
  await button(page, "Sign out").click();
  await expect(button(page, "Sign out")).toBeHidden();
  expect((await client.call("crm__whoami")).isError).toBe(true);
  await expect(button(page, "Sign in to crm")).toBeVisible();
  remote.close();
});

test("Settings takes a proxy, and a root without which a server is refused", async ({ page, wicket }) => {
  const tls = certificate(wicket.folder);
  const remote = await remoteServer(tls);
  await wicket.run(["server", "add", "crm", "--url", remote.url, "--header", `X-Api-Key=${remoteKey}`]);
  const review = async () => {
    await visit(page, "Servers");
    await page.getByRole("link", { name: "crm" }).click();
    await page.getByRole("link", { name: "Review" }).click();
  };
  await review();
  await expect(page.getByRole("alert")).toContainText("if you trust its issuer, add that under Settings.");
  await expect(page.getByRole("alert").getByRole("link")).toHaveAttribute("href", "#/settings");

  await visit(page, "Settings");
  const save = button(page, "Save the network settings");
  // Loopback bypasses a proxy, so nothing is sent to this one.
  const proxy = new URL(remote.url).origin;
  await field(page, "Proxy").fill(proxy);
  await field(page, "Extra certificate roots").fill("not a certificate");
  await save.click();
  await expect(page.getByRole("alert")).toContainText("PEM");
  await field(page, "Extra certificate roots").fill(tls.cert);
  await save.click();
  await givePassphrase(page);
  await expect(save).toHaveText("Saved");
  expect(await wicket.run(["proxy"])).toContain(proxy);

  await review();
  await expect(button(page, "Sign in to crm")).toBeVisible();
  remote.close();
});

import { type Ask, entryNames, openWithAsker, storeSecret } from "./support/forms";
import { button, field, givePassphrase, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { npmServer } from "./support/wicket";

let ask: Ask;

test.beforeEach(async ({ page, wicket }) => {
  ask = await openWithAsker(page, wicket);
});

test("forms wait their turn, show markup as text, and say how they ended", async ({ page, wicket }) => {
  const form = page.getByRole("article");
  const queue = page.getByRole("region", { name: "Queue" });
  const markup = '<img src=x onerror="throw 1"><b>Password</b>';
  const sections = [
    { id: "one", title: markup, fields: ["name"] },
    { id: "two", title: "Account", fields: ["value"] },
  ];

  const manual = ask(storeSecret("manual", { presentation: "manual" }));
  await expect(page.getByText("A form is waiting")).toBeVisible();
  await expect(form).toHaveCount(0);

  const presentation = { mode: "form", locale: "pt-BR", theme: "high_contrast", layout: { sections } };
  const marked = ask(storeSecret("marked", { purpose: markup, presentation }));
  await expect(form).toHaveAttribute("lang", "pt");
  await expect(form).toHaveCSS("background-color", "rgb(0, 0, 0)");
  await expect(form.getByText(markup, { exact: true })).toHaveCount(2);
  await expect(form.locator("img, b")).toHaveCount(0);
  await expect(form.locator("summary").last()).toHaveText("Account");

  await field(form, "Valor").fill("half typed");
  const later = ask(storeSecret("later"));
  await expect(page.getByRole("navigation").locator(".count")).toHaveText("3");
  await expect(field(form, "Valor")).toBeFocused();
  await field(form, "Idioma").selectOption("en");
  await expect(field(form, "Value")).toHaveValue("half typed");
  await button(form, "Decline").click();
  await expect(form.getByRole("status")).toContainText("Declined.");
  expect(await marked).toMatchObject({ status: "declined" });

  await queue.getByRole("button").last().click();
  await expect(field(form, "Value")).toBeEmpty();
  await button(form, "Decline").click();
  expect(await later).toMatchObject({ status: "declined" });

  await button(form, "Show the next one").click();
  await expect(field(form, "Name")).toHaveValue("manual");
  await button(form, "Cancel").click();
  await expect(form.getByRole("status")).toContainText("Cancelled.");
  expect(await manual).toMatchObject({ status: "cancelled" });

  await button(form, "Done").click();
  expect(await ask(storeSecret("brief", { expires_in_seconds: 4 }))).toMatchObject({ status: "expired" });
  await expect(form.getByRole("status")).toContainText("Expired.");
  expect(await entryNames(wicket)).toEqual([]);
});

test("a server's first call asks for the secret that it lacks, and carries on", async ({ page, wicket }) => {
  await visit(page, "Servers");
  await button(page, "Add server").click();
  await field(page, "Name").fill("tools");
  await field(page, "Command").fill(`'${npmServer("everything").join("' '")}'`);
  await button(page, "Add a secret").click();
  await field(page, "Variable").fill("TOOLS_KEY");
  await button(page, "Add and review").click();
  await givePassphrase(page);
  await page.getByRole("button", { name: /^Accept \d+ tools$/ }).click();
  await givePassphrase(page);
  await expect(page.getByText("The vault has no entry TOOLS_KEY yet.")).toBeVisible();

  const client = await wicket.addClient("editor");
  const reply = client.call("tools__get-env");
  await page.getByRole("link", { name: "1 form needs your answer" }).click();
  const form = page.getByRole("article", { name: "A server needs a secret" });
  await expect(form).toContainText("Waiting for this secret: tools");
  await expect(field(form, "Name")).not.toBeEditable();
  await expect(field(form, "Value")).toBeFocused();
  await page.keyboard.type("a-value-for-the-server\n");
  await button(form, "Confirm").click();
  expect((await reply).text).toContain('"TOOLS_KEY": "[wicket:TOOLS_KEY]"');
});

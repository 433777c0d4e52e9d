import { button, field, givePassphrase, heading, signIn } from "./support/screens";
import { expect, test } from "./support/test";
import { listedServer } from "./support/wicket";

test("the palette finds things by keyboard, and answers nothing", async ({ page, wicket }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  await wicket.addServer("wiki", listedServer(wicket.write("wiki.json", [])));
  await wicket.run(["secret", "set", "wiki-key"], "9Qm2Zp7Lw4Tn8Vb2");
  const input = page.getByRole("combobox", { name: "A screen, an action or a name" });
  const selected = page.getByRole("dialog").getByRole("option", { selected: true });
  async function find(text: string, first = text) {
    await page.keyboard.press("ControlOrMeta+k");
    await expect(input).toBeFocused();
    await page.keyboard.type(text);
    await expect(selected).toContainText(first);
  }
  async function run(text: string, first?: string) {
    await find(text, first);
    await page.keyboard.press("Enter");
  }

  await find("WIKI", "wiki Server");
  await expect(page.getByRole("option")).toHaveCount(2);
  await page.keyboard.press("ArrowDown");
  await expect(selected).toHaveText("wiki-key Vault entry");
  await expect(input).toHaveAttribute("aria-activedescendant", (await selected.getAttribute("id")) ?? "none");
  await page.keyboard.press("Enter");
  await expect(field(page, "Search the vault")).toHaveValue("wiki-key");

  await run("add client", "Add a client");
  await field(page, "Name").fill("editor");
  await page.keyboard.press("ControlOrMeta+k");
  await expect(input).toBeHidden();
  await button(page, "Add").click();
  await givePassphrase(page);
  await button(page, "Done").click();
  await run("editor");
  await expect(button(page, "Edit editor")).toBeFocused();

  await test.step("an Enter that is held does not press the button that gets the keyboard back", async () => {
    await find("dark", "Theme: Dark");
    for (let i = 0; i < 3; i++) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
    await expect(button(page, "Edit editor")).toBeFocused();
    await expect(page.getByRole("dialog")).toBeHidden();
  });

  await button(page, "Search").click();
  await input.fill("confirm all");
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await expect(button(page, "Search")).toBeFocused();
  await run("Lock");
  await expect(heading(page, "Clients")).toBeHidden();
  await expect(field(page, "Passphrase")).toBeVisible();
});

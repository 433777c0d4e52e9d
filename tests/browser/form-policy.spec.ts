import { entryNames, openWithAsker, storeSecret } from "./support/forms";
import { button, field, givePassphrase, signIn, visit } from "./support/screens";
import { expect, test } from "./support/test";

const typed = {
  text: "Ana",
  multiline: "one\ntwo",
  email: "ana@example.com",
  email_list: "ana@example.com, ben@example.com",
  hostname: "mail.example.com",
  integer: "-7",
  opaque_reference: "ref-1",
  safe_local_path: "notes/today.md",
};

const file = {
  operations: [
    {
      name: "every_type",
      title: "Try every type",
      risk: "low",
      preflight: { name: "none" },
      store: "sample",
      fields: [...Object.keys(typed), "boolean", "secret"].map((type) => ({
        name: type,
        type,
        sensitivity: type === "secret" ? "secret" : "private",
        required: true,
      })),
    },
  ],
  profiles: [{ name: "two_parts", sections: [{ id: "all", title: "Account", fields: ["name", "value"] }] }],
};

test("the owner installs, starts, authorizes and uninstalls forms", async ({ page, wicket }) => {
  const ask = await openWithAsker(page, wicket);
  const form = page.getByRole("article");

  await test.step("an installed operation has a control for each type", async () => {
    await visit(page, "Forms");
    await page.locator("input[type=file]").setInputFiles(wicket.write("forms.json", file));
    await givePassphrase(page);
    await button(page, "Start: Try every type").click();
    await button(form, "Continue").click();
    await expect(form.getByRole("alert")).toHaveText(Array(10).fill("This is required."));
    for (const [label, text] of Object.entries(typed)) await field(form, label).fill(text);
    await field(form, "boolean").selectOption("No");
    await field(form, "secret").fill("a sample secret");
    await button(form, "Continue").click();
    await expect(form.locator(".rows dd")).toHaveText([...Object.values(typed), "false", "••••••••", "sample"]);
    await expect(form.getByRole("heading", { name: "Try every type" })).toBeInViewport();
    await button(form, "Confirm").click();
    await expect(form.getByRole("status")).toContainText("Accepted.");
  });

  await test.step("a profile's titles are the host's, and an answer given elsewhere shows", async () => {
    await button(form, "Done").click();
    const result = ask(storeSecret("laid-out", { presentation: { mode: "form", locale: "fr", profile: "two_parts" } }));
    await expect(form.locator("summary")).toHaveText("Compte");
    await expect(form.locator("summary .foreign")).toHaveCount(0);
    const other = await page.context().newPage();
    await signIn(other, new URL(page.url()).origin);
    await button(other, "Refuser").click();
    await expect(other.getByRole("article").getByRole("status")).toContainText("Refusé.");
    await page.bringToFront();
    await expect(form.getByRole("status")).toContainText("Refusé.");
    expect(await result).toMatchObject({ status: "declined" });
  });

  await test.step("an authorization serves one headless request, unless it is revoked", async () => {
    async function authorize(name: string) {
      await button(page, "Authorize a form").click();
      await field(page, "Name").fill("sample");
      await field(page, "Value").selectOption("sample");
      await button(page, "Authorize").click();
      await expect(field(page, "Name")).toHaveAccessibleDescription("The vault already has an entry with this name.");
      await expect(field(page, "Name")).toBeFocused();
      await field(page, "Name").fill(name);
      await button(page, "Authorize").click();
      await givePassphrase(page);
      await expect(page.getByRole("list", { name: "Authorizations" })).toContainText("With sample from the vault");
    }
    const headless = () => ask(storeSecret("suggested", { presentation: "headless" }));
    await visit(page, "Forms");
    await authorize("copy");
    expect(await headless()).toMatchObject({ status: "accepted" });
    await expect(page.getByText("No authorizations")).toBeVisible();
    await authorize("never");
    await button(page, "Revoke store_secret for assistant").click();
    await expect(page.getByText("No authorizations")).toBeVisible();
    expect(await headless()).toMatchObject({ status: "failed", error_code: "headless_not_authorized" });
    expect(await entryNames(wicket)).toEqual(["copy", "sample"]);
  });

  await test.step("only what was installed can be uninstalled", async () => {
    for (const name of ["every_type", "two_parts"]) {
      await button(page, `Uninstall ${name}`).click();
      await button(page, "Uninstall").click();
      await expect(page.getByText(name)).toHaveCount(0);
    }
    await expect(page.getByRole("button", { name: "Uninstall" })).toHaveCount(0);
  });

  await test.step("a client is given the tool for forms", async () => {
    const client = await wicket.addClient("editor");
    expect(await client.tools()).toEqual([]);
    await visit(page, "Clients");
    await button(page, "Edit editor").click();
    await field(page, "Tool for forms").check();
    await button(page, "Save").click();
    await expect.poll(() => client.tools()).toHaveLength(1);
  });
});

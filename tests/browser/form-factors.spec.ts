import { type Ask, openWithAsker, required, storeSecret, totp } from "./support/forms";
import { PasskeyTab } from "./support/passkey";
import { button, choose, field, givePassphrase, heading, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { npmServer } from "./support/wicket";

let ask: Ask;

test.beforeEach(async ({ page, wicket }) => {
  ask = await openWithAsker(page, wicket);
});

const confirmation = (method: string) => ({ method, required: true, single_use: true });

test("a purge takes the PIN and a code from the app", async ({ page, wicket }) => {
  await wicket.run(["secret", "set", "old-key"], "an old value");
  await wicket.run(["secret", "delete", "old-key"]);
  await visit(page, "Settings");
  await button(page, "Set PIN").click();
  await field(page, "New PIN").fill("246810");
  await field(page, "Type it again").fill("246810");
  await page.keyboard.press("Enter");
  await givePassphrase(page);

  await button(page, "Set up an app").click();
  await expect(page.getByRole("img", { name: "QR code of the key" })).toHaveJSProperty("naturalWidth", 246);
  const key = await page.getByRole("dialog").locator("code").innerText();
  const first = totp(key);
  await field(page, "Code from your authenticator app").fill(first);
  await page.keyboard.press("Enter");
  await givePassphrase(page);
  await expect(button(page, "Replace app")).toBeVisible();

  const result = ask({
    operation: "purge",
    purpose: "The key has been replaced.",
    risk: "irreversible",
    confirmation: confirmation("pin_and_totp"),
    fields: [required("resource_ref", "opaque_reference", "private")],
    validation: { preflight: "resource_is_in_trash" },
  });
  await page.getByRole("link", { name: "1 form needs your answer" }).click();
  const form = page.getByRole("article");
  await field(form, "Vault entry").selectOption("old-key");
  await button(form, "Continue").click();
  await expect(form).toContainText("This is permanent.");

  async function confirm(pin: string, code: string) {
    await field(form, "Code from your authenticator app").fill(code);
    await field(form, "Your PIN").fill(pin);
    await button(form, "Confirm").click();
  }
  await confirm("135790", totp(key, 1));
  await expect(form.getByRole("alert")).toContainText("Wrong PIN; 4 of 5 tries left.");
  await field(form, "Language").selectOption("es");
  await expect(form.getByRole("alert")).toContainText("PIN incorrecto; intentos restantes: 4 de 5.");
  await field(form, "Idioma").selectOption("en");
  await confirm("246810", first);
  await expect(form.getByRole("alert")).toContainText(/has been used|Wrong code/);
  await confirm("246810", totp(key, 1));
  await expect(form.getByRole("status")).toContainText("Accepted.");
  expect(await result).toMatchObject({ status: "accepted", stored_refs: { resource_ref: "absent" } });
});

test("a passkey confirms a high risk on a page in the form's language", async ({ page, wicket }) => {
  const passkey = await PasskeyTab.beside(page);
  await wicket.run(["browser", "--", "true"]);
  await visit(page, "Settings");
  await button(page, "Add passkey").click();
  await field(page, "Name").fill("Laptop");
  await button(page, "Continue").click();
  await givePassphrase(page);
  await passkey.enrol();

  await visit(page, "Confirmations");
  const result = ask(storeSecret("deploy-key", { risk: "high", confirmation: confirmation("pin") }));
  const form = page.getByRole("article");
  await field(form, "Language").selectOption("fr");
  await field(form, "Valeur").fill("a value to deploy with");
  await button(form, "Continuer").click();
  await expect(button(form, "Confirmer")).toHaveCount(0);
  await button(form, "Confirmer avec la clé d’accès").click();
  await passkey.open();
  await expect(heading(passkey.tab, "Enregistrer un secret")).toBeVisible();
  await expect(passkey.tab.locator("html")).toHaveAttribute("lang", "fr");
  await expect(passkey.tab.locator(".summary")).toContainText(/élevé.*To keep deploy-key.*Nom.*deploy-key/);
  await passkey.confirm("Confirmer avec la clé d’accès", "Confirmé");
  await expect(form.getByRole("status")).toContainText("Accepté.");
  expect(await result).toMatchObject({ status: "accepted", risk: "high" });

  await test.step("a held call and its page are in the owner's language", async () => {
    await wicket.addServer("files", npmServer("filesystem", wicket.notes));
    const client = await wicket.addClient("editor");
    await visit(page, "Settings");
    await choose(page, "Português");
    await visit(page, "Confirmations");
    const write = client.call("files__write_file", { path: `${wicket.notes}/a.txt`, content: "Password" });
    await expect(page.getByRole("article", { name: "editor pede para usar files" })).toHaveAttribute("lang", "pt");
    await expect(form.locator(".rows")).toContainText("contentPassword");
    await field(form, "Permitir também…").click();
    await form.getByRole("checkbox").first().click();
    await button(form, "Confirmar com chave de acesso").click();
    await passkey.open();
    await passkey.confirm("Confirmar com chave de acesso", "Confirmado");
    expect((await write).isError).toBe(false);
  });
});

import { type Dovecot, mailbox, startDovecot } from "./support/dovecot";
import { entryNames, openWithAsker, required } from "./support/forms";
import { button, field, rows, visit } from "./support/screens";
import { expect, test } from "./support/test";

let dovecot: Dovecot;

test.beforeEach(async () => {
  dovecot = await startDovecot();
});
test.afterEach(() => dovecot.stop());

test("a sectioned form in Spanish connects an account at a real Dovecot", async ({ page, wicket }) => {
  const ask = await openWithAsker(page, wicket);
  await wicket.run(["roots", dovecot.certificate]);
  const host = `127.0.0.1:${dovecot.port}`;
  const result = ask({
    operation: "connect_email",
    request_id: "buzon-1",
    purpose: "Necesito leer tu buzón para preparar el resumen de cada mañana.",
    fields: [
      required("imap_host", "hostname", "public", "127.0.0.1"),
      { name: "imap_port", type: "integer", sensitivity: "public", default: dovecot.port },
      required("email", "email", "private"),
      required("password", "secret", "secret"),
    ],
    validation: { preflight: "imap_authentication", on_failure: "do_not_store" },
    presentation: {
      mode: "form",
      locale: "es-MX",
      layout: {
        sections: [
          { id: "acceso", title: "Datos de acceso", fields: ["email", "password"] },
          { id: "resto", title: "Detalles técnicos", fields: ["imap_host", "imap_port"], collapsed: true },
        ],
      },
    },
  });
  const form = page.getByRole("article", { name: "Conectar una cuenta de correo" });
  const password = field(form, "Contraseña");

  await test.step("it opens in Spanish, and leaves the keyboard alone", async () => {
    await expect(form).toHaveAttribute("lang", "es");
    await expect(form.locator(".foreign")).toContainText(["Necesito leer tu buzón", "Datos de acceso"]);
    await expect(field(form, "Servidor IMAP")).toBeHidden();
    await expect(form.locator(":focus")).toHaveCount(0);
    await expect(password).toHaveAttribute("autocomplete", "off");
    await expect(password).toHaveAttribute("spellcheck", "false");
  });

  await test.step("the folded host is on screen before anything connects to it", async () => {
    await field(form, "Dirección de correo").fill(mailbox.address);
    await password.fill("no-es-esta");
    await password.press("Enter");
    await expect(form.getByRole("status").getByText(host)).toBeInViewport();
    await expect(form).not.toContainText("no-es-esta");
    await expect(button(form, "Confirmar")).toHaveCount(0);
    // Neither one Enter too many nor the second half of a double click sends it.
    await page.keyboard.press("Enter");
    await button(form, "Enviar y comprobar").dispatchEvent("click", { detail: 2 });
    expect(await entryNames(wicket)).toEqual([]);
    expect(dovecot.connections).toBe(0);
  });

  await test.step("a wrong password stores nothing", async () => {
    await button(form, "Enviar y comprobar").click();
    await expect(form.getByRole("alert")).toContainText("Intentos restantes: 2.");
    await expect(form.getByRole("alert")).toContainText("AUTHENTICATIONFAILED");
    await expect(field(form, "Servidor IMAP")).toBeVisible();
    await expect(password).toBeFocused();
    expect(dovecot.connections).toBe(1);
    expect(await entryNames(wicket)).toEqual([]);
  });

  await test.step("a problem opens its section", async () => {
    await field(form, "Servidor IMAP").fill("no es un host");
    await form.getByText("Detalles técnicos").click();
    await expect(field(form, "Servidor IMAP")).toBeHidden();
    await button(form, "Continuar").click();
    await expect(field(form, "Servidor IMAP")).toBeFocused();
    await expect(field(form, "Servidor IMAP")).toHaveAccessibleDescription(/^Escribe un nombre de host/);
    await field(form, "Servidor IMAP").fill("127.0.0.1");
  });

  await test.step("the right one is stored once it is confirmed", async () => {
    await password.fill(mailbox.password);
    await button(form, "Continuar").click();
    await button(form, "Enviar y comprobar").click();
    await expect(form.getByRole("status")).toContainText("Comprobación superada.");
    await expect.poll(() => dovecot.log).toContain(`Login: user=<${mailbox.address}>`);
    expect(await entryNames(wicket)).toEqual([]);

    await button(form, "Confirmar").click();
    await expect(form.getByRole("status")).toContainText("Aceptado.");
    expect(await result).toEqual({
      status: "accepted",
      operation: "connect_email",
      request_id: "buzon-1",
      risk: "medium",
      checks: { imap_authentication: true },
      stored_refs: { password: "present" },
    });
    expect(await entryNames(wicket)).toEqual(["email"]);
    await button(form, "Listo").click();
    await visit(page, "Activity");
    await expect(rows(page, "connect_email", "assistant", "OK", "A click")).toHaveCount(1);
  });
});

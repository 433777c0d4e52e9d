import { audit } from "./support/axe";
import { inView } from "./support/chat";
import { PasskeyTab } from "./support/passkey";
import { button, field, rows, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { push } from "./support/views";

const pin = "246810";

test("the demo leads to a confirmed action, then to a strict payment from a view", async ({ page, wicket }) => {
  const passkey = await PasskeyTab.beside(page);
  const card = page.getByRole("article");
  const view = inView(page.locator(".view"));
  await page.goto(await wicket.demo());
  await field(page, "Choose a PIN").fill(pin);
  await audit(page, "the welcome");
  await button(page, "Start the demo").click();
  await button(page, "Start the assistant").click();

  await test.step("decline the message, then confirm it by PIN", async () => {
    await expect(page.getByText("Nothing has been paid.")).toBeVisible();
    await expect(card).toContainText("send_message");
    await audit(page, "the guide");
    await button(card, "Decline").click();
    await expect(page.getByText("You declined, so nothing was run.")).toBeVisible();
    await button(page, "Try again").click();

    await field(card, "Your PIN").fill("000000");
    await button(card, "Confirm").click();
    await expect(card.getByRole("alert")).toContainText("PIN");
    await field(card, "Your PIN").fill(pin);
    await button(card, "Confirm").click();
    await expect(page.getByText("You confirmed your first action.")).toBeVisible();
  });

  await test.step("the payment takes only a passkey", async () => {
    await expect(view.getByText("184.50 EUR")).toBeVisible();
    await push(view.getByRole("button", { name: "Pay now" }));
    await expect(card.getByText("184.50")).toBeVisible();
    await expect(card).toBeInViewport({ ratio: 0.99 });
    await button(card, "Decline").click();
    await expect(view.getByRole("status")).toHaveText("You declined, so nothing was paid.");
    await view.getByRole("button", { name: "Pay now" }).click();
    await expect(card).toContainText("Passkey only");
    await expect(field(card, "Your PIN")).toBeHidden();
    await button(card, "Add a passkey").click();
    await passkey.enrol();
    await button(card, "Confirm with passkey").click();
    await passkey.open();
  });

  await test.step("the host refuses a passkey that did not verify the user", async () => {
    await passkey.verifyUser(false);
    await expect(button(passkey.tab, "Confirm with passkey")).toBeVisible();
    await audit(passkey.tab, "the passkey page");
    const finished = passkey.tab.waitForResponse(/\/finish$/);
    await button(passkey.tab, "Confirm with passkey").click();
    expect(await (await finished).json()).toHaveProperty("error");
    await expect(passkey.tab.getByRole("alert")).toContainText(/verif/);
    await expect(card).toContainText("Waiting for your passkey");
  });

  await test.step("a second try pays", async () => {
    await passkey.verifyUser(true);
    await passkey.confirm();
    await expect(page.getByText("The billing server verified your passkey and paid.")).toBeVisible();
    await expect(view.getByRole("status")).toHaveText("Paid. The receipt is PAID-INV-1042.");
    await visit(page, "Activity");
    await expect(rows(page, "pay_invoice", "OK", "Passkey")).toHaveCount(1);
    await expect(rows(page, "send_message", "OK", "PIN")).toHaveCount(1);
    await expect(rows(page, "send_message", "Declined")).toHaveCount(1);
  });
});

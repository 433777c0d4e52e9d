import { readFileSync } from "node:fs";
import { join } from "node:path";
import { button, field, givePassphrase, rows, signIn, visit } from "./support/screens";
import { expect, test } from "./support/test";
import { npmServer } from "./support/wicket";

test("Activity follows, charts, exports and vouches for the log", async ({ page, wicket }) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  await wicket.addServer("files", npmServer("filesystem", wicket.notes));
  const client = await wicket.addClient("editor");
  await visit(page, "Activity");
  const chart = page.getByRole("figure", { name: "Calls over time" });
  await expect(chart).toContainText("0 calls");

  await client.call("files__list_directory", { path: wicket.notes });
  await client.call("files__list_directory", { path: "/" });
  await client.call("files__read_text_file", { path: 7 }).catch(() => {});
  await expect(rows(page, "editor")).toHaveCount(3);
  await expect(chart).toContainText(/3 calls.*OK 1.*Not completed 0.*Refused 1.*Error or unknown 1/);
  await expect(chart.getByRole("listitem").filter({ hasText: "Refused 1" })).toHaveCount(1);

  await field(page, "Tool").selectOption("list_directory");
  await field(page, "Time").selectOption("dates");
  await field(page, "Last day").fill("2020-01-01");
  await expect(page.getByText("No record matches")).toBeVisible();

  await field(page, "Time").selectOption("hour");
  await expect(rows(page)).toHaveCount(2);
  await expect(chart).toContainText("2 calls");

  const dialog = page.getByRole("dialog");
  await button(page, "Export").click();
  await field(dialog, "File").fill("~/log.csv");

  await button(dialog, "Export").click();
  await givePassphrase(page);
  await expect(dialog).toContainText("Wrote 2 records");
  expect(readFileSync(join(wicket.folder, "log.csv"), "utf8")).toContain('"editor","files","list_directory","ok"');
  await button(dialog, "Close").click();

  await button(page, "Checkpoint").click();
  await field(dialog, "An earlier checkpoint").fill(await dialog.locator("pre").innerText());

  await button(dialog, "Verify against it").click();
  await expect(page.getByText("It goes on from the checkpoint")).toBeVisible();

  await visit(page, "Settings");
  await button(page, "Change retention").click();
  await field(dialog, "Drop the details of old records").check();
  await button(dialog, "Save").click();
  await givePassphrase(page);
  await expect(page.getByText("values and results for 90 days")).toBeVisible();
});

import { expect } from "@playwright/test";
import { findModel, say, test } from "./support/chat";
import { pause } from "./support/model";
import { field, givePassphrase, signIn } from "./support/screens";
import { guestOf, viewServer } from "./support/views";

test("in a chat, a view follows its input as it is written, and can speak to the model", async ({
  page,
  wicket,
  model,
}) => {
  await wicket.init();
  await signIn(page, await wicket.serve());
  await wicket.addServer("alpha", viewServer(wicket, "alpha"));
  await findModel(page, model);
  await givePassphrase(page);

  const [paused, resume] = pause();
  model.reply({ call: "alpha__show", arguments: '{"cities":["Oslo","Ber' }, paused, { arguments: 'gen"]}' });
  model.reply("Shown.");
  await say(page, "Show the cities");
  const guest = await guestOf(page);
  await expect
    .poll(() => guest.heard("ui/notifications/tool-input-partial"))
    .toEqual([{ arguments: { cities: ["Oslo", "Ber"] } }]);
  expect(await guest.heard("ui/notifications/tool-input")).toEqual([]);
  resume();
  await expect.poll(() => guest.heard("ui/notifications/tool-result")).toHaveLength(1);
  expect(await guest.heard("ui/notifications/tool-input")).toEqual([{ arguments: { cities: ["Oslo", "Bergen"] } }]);
  await expect(page.getByText("Shown.")).toBeVisible();

  await guest.ask("ui/update-model-context", { content: [{ type: "text", text: "picked-first" }] });
  await guest.ask("ui/update-model-context", { structuredContent: { picked: "picked-last" } });
  const message = { role: "user", content: [{ type: "text", text: "Book it" }] };
  expect((await guest.ask("ui/message", message)).result).toEqual({ isError: false });
  await expect(field(page, "Message")).toHaveValue("Book it");
  expect(model.asked).toHaveLength(2);

  model.reply("Booked.");
  await say(page, "Book it, please");
  await expect(page.getByText("Booked.")).toBeVisible();
  expect(JSON.stringify(model.asked[2])).toContain("picked-last");
  expect(JSON.stringify(model.asked[2])).not.toContain("picked-first");
  expect(await guest.heard("ui/notifications/tool-result"), "it is still the same view").toHaveLength(1);
});

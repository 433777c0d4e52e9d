import { test as base, expect } from "@playwright/test";
import { Wicket } from "./wicket";

export { expect };

export const test = base.extend<{ wicket: Wicket }>({
  wicket: async ({ context }, use, info) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    const wicket = new Wicket();
    await use(wicket);
    await wicket.remove();
    if (info.status !== info.expectedStatus) await info.attach("host's output", { body: wicket.log });
    expect(faults, "errors in the pages").toEqual([]);
  },
});

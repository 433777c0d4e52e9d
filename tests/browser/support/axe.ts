import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import type Axe from "axe-core";

/** Runs all of axe's default rules on what is on screen, and its contrast rule again in each other theme. */
export async function audit(page: Page, name: string) {
  await expect(page.getByText("Loading…")).toHaveCount(0);
  // Loading axe takes about as long as running it, so a page that has it is given an empty script.
  const axeSource = (await page.evaluate(() => "axe" in window)) ? ";" : undefined;
  // The legacy mode opens no second page. It differs only for frames, which hold servers' views and are left out.
  const { violations } = await new AxeBuilder({ page, axeSource })
    .setLegacyMode()
    .options({ iframes: false, resultTypes: ["violations"] })
    .analyze();
  const inThemes = await page.evaluate(async () => {
    const { dataset } = document.documentElement;
    const own = dataset.theme;
    const found = [];
    function wear(theme?: string) {
      dataset.theme = theme;
      for (const change of document.getAnimations()) if (change instanceof CSSTransition) change.finish();
    }
    for (const theme of ["light", "dark", "contrast"].filter((theme) => theme !== own)) {
      wear(theme);
      const { axe } = window as unknown as { axe: typeof Axe };
      const { violations } = await axe.run({
        runOnly: ["color-contrast"],
        iframes: false,
        resultTypes: ["violations"],
      });
      found.push(...violations.map((violation) => ({ ...violation, id: `${violation.id} in ${theme}` })));
    }
    wear(own);
    return found;
  });
  const faults = [...violations, ...inThemes].flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(faults, name).toEqual([]);
}

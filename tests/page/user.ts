// Short ways to do on a page what a user does.
import type { Locator, Page } from "playwright-core";

export function userOf(page: Page) {
  return {
    page,
    click: (name: string) => page.getByRole("button", { name, exact: true }).click(),
    field: (name: string) => page.getByLabel(name, { exact: true }),
    sim: (expression: string) => page.evaluate(`archeSim.${expression}`),
    texts: (selector: string) => page.locator(selector).allTextContents(),
    until: (condition: string) => page.waitForFunction(condition),
  };
}

/** From one share of its width to another. */
export async function drag(page: Page, locator: Locator, from: number, to: number): Promise<void> {
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + width * from, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + height / 2, { steps: 3 });
  await page.mouse.up();
}

/** Each finger goes from one share of its width to another, and all go `rise` pixels up. */
export async function swipe(
  page: Page,
  locator: Locator,
  fingers: [from: number, to: number][],
  rise = 0,
): Promise<void> {
  const input = await page.context().newCDPSession(page);
  const { x, y, width, height } = await locator.boundingBox();
  for (let step = 0; step <= 6; step++) {
    const touchPoints = fingers.map(([from, to], id) => ({
      id,
      x: x + width * (from + ((to - from) * step) / 6),
      y: y + height / 2 - (rise * step) / 6,
    }));
    await input.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : "touchMove", touchPoints });
  }
  await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

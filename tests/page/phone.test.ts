// The header, the controls of time, the trace and the pause conditions under a finger.
import { expect, test } from "vitest";
import { pageModel, usePages } from "../support/page.ts";
import { userOf } from "./user.ts";

const open = usePages();

function smallTargets(): string[] {
  const areas = ".masthead, .transport, .trace, .notices, .tabs, .adder, .check, .chips, dialog";
  return [...document.querySelectorAll(`:is(${areas}) :is(button, input, select)`)]
    .filter((target) => target.checkVisibility())
    .filter((target) => {
      const { width, height, right } = target.getBoundingClientRect();
      return width < 44 || height < 44 || right > innerWidth;
    })
    .map((target) => target.outerHTML.slice(0, 100));
}

test.each([
  ["a phone", { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }],
  ["a narrow window", { viewport: { width: 344, height: 700 } }],
  ["a tablet", { viewport: { width: 820, height: 1180 }, hasTouch: true, isMobile: true }],
])("on %s the targets are 44 px, the sliders are labelled, and nothing sticks out", async (_, device) => {
  const { page } = await open(pageModel("door"), ["--send", "1s door.panel SHUT {}"], device);
  const { click, sim } = userOf(page);
  const transport = page.getByRole("region", { name: "Time" });
  const { y, height } = await transport.boundingBox();
  expect(y + height).toBeLessThan(160);
  for (const label of ["Time", "Speed"])
    expect(await transport.getByText(label, { exact: true }).isVisible()).toBe(true);

  for (const call of ["inject('door', 'service', 'SETUP')", "seek(2e9)"]) await sim(call);
  await page.getByRole("tab", { name: "Pause when" }).click();
  await click("Add the state");
  await click("Files");
  expect(await page.getByRole("button", { name: /^(1 error|Run on|Undo)$/ }).count()).toBe(3);
  expect(await page.evaluate(smallTargets)).toEqual([]);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(device.viewport.width);
  await click("Keys");
  expect(await page.evaluate(smallTargets)).toEqual([]);
});

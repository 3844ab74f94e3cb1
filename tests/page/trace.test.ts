// The trace panel over a run that is much longer than what the page keeps.
import { expect, test } from "vitest";
import { pageModel, usePages } from "../support/page.ts";
import { drag, userOf } from "./user.ts";

const open = usePages();

async function openAt(model: string, time: number) {
  const user = userOf((await open(pageModel(model))).page);
  await user.sim(`seek(${time})`);
  return { ...user, tally: () => user.page.locator(".trace .tally").textContent() };
}

test("a filter searches the whole run, shows its progress, and is counted", async () => {
  const { page, field, sim, texts, tally } = await openAt("faulty", 3e9);
  await page.evaluate(() => {
    window.said = new Set();
    const panel = document.querySelector(".trace");
    new MutationObserver(() => {
      said.add(panel.querySelector(".empty")?.textContent);
      if (panel.querySelector("progress")?.value < 1) said.add("progress");
    }).observe(panel, { subtree: true, childList: true, characterData: true });
  });
  await field("Filter by text").fill("NEEDLE");
  await expect.poll(tally).toBe("1 of 300,002 events");
  expect(await texts(".row-text")).toEqual(["sink: log needle found"]);

  await sim("reset()");
  await sim("seek(2e9)");
  await expect.poll(tally).toBe("1 of 200,002 events");
  const said = await page.evaluate("[...said]");
  expect(said).toContain("progress");
  expect(said).not.toContain("No event passes the filter.");

  await page.locator(".row").click();
  await expect.poll(() => sim("now")).toBe(123_453_000);
  await field("Filter by text").fill("haystack");
  await page.getByText("No event passes the filter.").waitFor();
  expect(await tally()).toBe("0 of 12,346 events");
});

test("a filter says that the run is not over, and offers to search the rest", async () => {
  const { page, click, field, tally } = await openAt("faulty", 1e6);
  await field("Filter by text").fill("needle");
  await click("Only 1 ms has run. Run and search the rest");
  await expect.poll(tally).toBe("1 of 300,002 events");
  expect(await page.locator(".trace .more").count()).toBe(0);
});

test("the list follows time again after a step, a scrub, a script's seek or Reset", async () => {
  const { page, click, field, sim } = await openAt("faulty", 1e9);
  const moves = [
    () => click("Step to the next event"),
    () => page.keyboard.press("ArrowLeft"),
    () => drag(page, field("Time scrubber"), 0.6, 0.5),
    () => sim("seek(2e9)"),
    () => click("Reset"),
  ];
  const lastIndex = async () =>
    Number((await page.locator(".row:not(.ahead)").evaluateAll((rows) => rows.at(-1)?.dataset.index)) ?? -1);
  const total = async () => Number((await page.locator(".trace .tally").textContent()).replace(/\D/g, ""));
  for (const move of moves) {
    await click("Earlier events");
    expect(await lastIndex()).toBeLessThan((await total()) - 50);
    await move();
    await expect.poll(async () => (await total()) - (await lastIndex())).toBe(1);
  }
});

test("the rows ahead say how many more there are, and lead on to them", async () => {
  const { page, click, sim, texts } = await openAt("faulty", 2e6);
  await sim("seek(1e6)");
  expect(await page.locator(".row.ahead").count()).toBe(20);
  await click("Later events (80 more)");
  await click("Later events (1 more)");
  expect(await texts(".row.ahead .row-time")).toEqual(["1.990 ms", "2.000 ms"]);
  expect([await sim("now"), await texts(".more")]).toEqual([1e6, ["Earlier events"]]);
});

test("a click on a row never takes the focus from a field later", async () => {
  const { page, field, sim } = await openAt("door", 6e8);
  await sim("inject('door', 'panel', 'OPEN', { code: 1234 })");
  await sim("seek(8e8); archeSim.seek(6e8)");
  await page.locator(".row:not(.ahead)").last().click();
  await field("Filter by text").click();
  await page.keyboard.type("doors", { delay: 30 });
  expect([await field("Filter by text").inputValue(), await sim("inputs.length")]).toEqual(["doors", 1]);

  await field("Filter by text").fill("");
  await page.locator(".row:not(.ahead)").last().click();
  await field("code").fill("1");
  await page.keyboard.press("Enter");
  await page.keyboard.type("2r", { delay: 30 });
  expect([await field("code").inputValue(), await sim("inputs.length")]).toEqual(["12r", 2]);
});

test("no number in a row is cut or broken over lines, at any width", async () => {
  const { page, sim } = await openAt("faulty", 25_000);
  await sim("inject('echo', 'rx', 'PING', { big: 2n ** 64n - 1n, ratio: -1.2345678901234567e-30, more: 123456789 })");
  const linesOfNumbers = () => {
    const walker = document.createTreeWalker(document.querySelector(".rows ol"), NodeFilter.SHOW_TEXT);
    const lines = {};
    while (walker.nextNode()) {
      for (const { 0: number, index } of walker.currentNode.data.matchAll(/-?\d[\d.e-]{5,}/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + number.length);
        lines[number] = range.getClientRects().length;
      }
    }
    return lines;
  };
  for (const width of [1440, 1250, 1100, 390, 340]) {
    await page.setViewportSize({ width, height: 900 });
    const whole = { "18446744073709551615": 1, "-1.2345678901234567e-30": 1, "123456789": 1 };
    expect(await page.evaluate(linesOfNumbers)).toEqual(whole);
    expect(await page.locator(".rows").evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0);
  }
});

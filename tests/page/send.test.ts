// The Send form.
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { pageModel, usePages } from "../support/page.ts";
import { userOf } from "./user.ts";

const open = usePages();
const openDoor = async () => userOf((await open(pageModel("door"))).page);
const openForm = async (options = {}) => userOf((await open(pageModel("form"), [], options)).page);

/** The numbers in the controls that are cut, broken over lines or outside the panel. */
function damagedNumbers(page: Page): Promise<string[]> {
  return page.locator(".tab-body:not([hidden])").evaluate((body) => {
    const damaged = [...body.querySelectorAll("input")].filter((input) => input.scrollWidth > input.clientWidth);
    const found = damaged.map((input) => input.value);
    const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      for (const match of walker.currentNode.textContent.matchAll(/-?\d+/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, match.index);
        range.setEnd(walker.currentNode, match.index + match[0].length);
        const isOutside = range.getBoundingClientRect().right > body.getBoundingClientRect().right;
        if (range.getClientRects().length > 1 || isOutside) found.push(match[0]);
      }
    }
    return found;
  });
}

describe("sending", () => {
  test("checks a field before it sends, and says why a message was ignored", async () => {
    const { page, click, field, sim, texts } = await openDoor();
    for (const [text, problem] of [
      ["10000", "Give a number from 0 to 9999."],
      ["1.5", "Give a whole number."],
    ]) {
      await field("code").fill(text);
      await click("Send now");
      expect(await texts(".problem")).toEqual([problem]);
    }
    expect(await sim("inputs")).toEqual([]);

    await field("code").fill("7");
    await page.keyboard.press("Enter");
    await field("Message").selectOption("SHUT");
    await click("Send now");
    expect(await texts(".kind-send .row-text")).toEqual([
      'you → door.panel OPEN {"code":7}',
      "you → door.panel SHUT {}",
    ]);
    expect(await texts(".row-why")).toEqual([
      "The guard [code == 1234] of Closed → Open was false.",
      "No transition on SHUT from Closed.",
    ]);
  });

  test("has a control for each type", async () => {
    const { click, field, sim } = await openDoor();
    await field("To port").selectOption("service");
    await field("pace").selectOption("Fast");
    await field("quiet").check();
    const typed = { "at.x": "2.5", "gains[1]": "255", label: "hall", hold: "1.5 s", serial: "18446744073709551615" };
    for (const [name, text] of Object.entries(typed)) await field(name).fill(text);
    await click("Send now");
    expect(await sim("inputs[0].payload")).toEqual({
      pace: "Fast",
      quiet: true,
      at: { x: 2.5, y: 0 },
      gains: [0, 255],
      label: "hall",
      hold: 1.5e9,
      serial: "18446744073709551615",
    });
  });
});

test("the elements of a long array are read as fields are, and a fault names its element", async () => {
  const { click, field, sim, texts } = await openForm();
  await field("To port").selectOption("bulk");
  const typed = {
    ids: "18446744073709551615, 9007199254740993",
    waits: "20 ms, 1 s",
    modes: "Run, Idle, Mode.Service",
    flags: "[false, true]",
    bytes: "0x10, 256",
    names: 'hall, "a, b"',
    pairs: "[1, 2], [3, 4.5]",
    path: "Pose { x: 1, tag: Run }",
  };
  for (const [name, text] of Object.entries(typed)) await field(name).fill(text);
  await click("Send now");
  expect([await texts(".problem"), await sim("inputs")]).toEqual([["bytes[1]: Give a number from 0 to 255."], []]);

  await field("bytes").fill("0x10, 0b11");
  await click("Send now");
  const payload = (await sim("inputs[0].payload")) as Record<string, unknown[]>;
  expect(Object.values(payload).map((values) => values.slice(0, 3))).toEqual([
    ["18446744073709551615", "9007199254740993", 0],
    [2e7, 1e9, 0],
    ["Run", "Idle", "Service"],
    [false, true, false],
    [16, 3, 0],
    ["hall", "a, b", ""],
    [
      [1, 2],
      [3, 4.5],
      [0, 0],
    ],
    [
      { x: 1, y: 0, tag: "Run" },
      { x: 0, y: 0, tag: "Idle" },
      { x: 0, y: 0, tag: "Idle" },
    ],
  ]);
});

test("in a short panel the button comes after the fields, and enlarged they all show", async () => {
  const { page, click, field } = await openForm({ viewport: { width: 1200, height: 600 } });
  const panel = page.getByRole("region", { name: "Controls" });
  const button = page.getByRole("button", { name: "Send now" });
  const bottom = async (locator) => {
    const { y, height } = await locator.boundingBox();
    return y + height;
  };
  expect(await bottom(field("note"))).toBeLessThan(await bottom(panel));
  expect(await bottom(field("gains[2]"))).toBeGreaterThan(await bottom(panel));
  expect((await button.boundingBox()).y).toBeGreaterThan(await bottom(field("gains[2]")));

  await field("note").fill("kept");
  await click("Enlarge the controls");
  expect((await panel.boundingBox()).width).toBeGreaterThan(1100);
  expect(await bottom(button)).toBeLessThan(await bottom(panel));
  await click("Restore the controls");
  expect(await field("note").inputValue()).toBe("kept");
});

test.each([
  ["desktop", { viewport: { width: 1100, height: 700 } }],
  ["phone", { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true }],
])("no number is cut or broken in a form or among the values, on a %s", async (_, options) => {
  const { page, click, field, texts } = await openForm(options);
  await field("id").fill("18446744073709551615");
  await field("lowest").fill("-9007199254740991");
  expect(await damagedNumbers(page)).toEqual([]);
  await click("Send now");
  await page.getByRole("tab", { name: "Values" }).click();
  await expect
    .poll(async () => (await texts(".values td")).slice(0, 3))
    .toEqual(["18446744073709551615", "", "-9007199254740991"]);
  expect(await damagedNumbers(page)).toEqual([]);
});

// The plots, by mouse, keys and touch.
import type { Locator, Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { parseDuration } from "../../web/src/view/index.ts";
import { pageModel, usePages } from "../support/page.ts";
import { drag, swipe, userOf } from "./user.ts";

const open = usePages();
const openDoor = async () => userOf((await open(pageModel("door"))).page);
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const LONG_NAME = "a_value_whose_name_is_much_too_long_for_the_legend_of_a_narrow_plot_on_a_phone";

/** At the end of its run, with these of its values plotted. */
async function openExtremes(names: string[], options = {}) {
  const watched = names.map((name) => `odd.${name}`).join();
  const user = userOf((await open(pageModel("extremes"), ["--watch", watched], options)).page);
  await user.sim("seek(2e9)");
  return user;
}

const firstArea = (page: Page): Locator => page.locator(".plot .u-over").first();
const rangeOf = async (page: Page): Promise<number[]> =>
  (await page.locator(".plot-list").getAttribute("data-range")).split(" ").map(Number);

async function pointAt(page: Page, share: number): Promise<void> {
  const { x, y, width } = await firstArea(page).boundingBox();
  await page.mouse.move(x + width * share, y + 10);
}

async function axisLabels(page: Page, axis: string): Promise<string[][]> {
  const names = await page.getByRole("img", { name: axis }).evaluateAll((all) => all.map((one) => one.ariaLabel));
  return names.map((name) => name.replace(`${axis}: `, "").split(", "));
}

/** The time that the pointer shows, and its reading of each value, once no replay is under way. */
async function readings(page: Page): Promise<[number, Record<string, string>]> {
  const shown = await page.waitForFunction(() => {
    const time = document.querySelector(".cursor-time")?.textContent;
    const entries = [...document.querySelectorAll<HTMLElement>("[data-value]")];
    const values = entries.map((entry) => [entry.dataset.value, entry.querySelector(".plot-value").textContent]);
    return time && values.every(([, text]) => text !== "…") && { time, values };
  });
  const { time, values } = (await shown.jsonValue()) as { time: string; values: string[][] };
  return [parseDuration(time.replace("at ", "")), Object.fromEntries(values)];
}

test("plots are added, read by one cursor, zoomed together and removed", async () => {
  const { page, click, field, sim, texts } = await openDoor();
  expect(await texts(".plot-name")).toEqual(["door.state", "door.openings"]);
  await sim("seek(2e9)");
  await click("Remove the plot of door.state");
  await field("Add a plot").fill("clock sta");
  await page.keyboard.press("Enter");
  await page.getByRole("tab", { name: "Values" }).click();
  await field("Part whose values are shown").selectOption("cabinet.counter");
  await click("Plot cabinet.counter.total");
  await click("Remove the plot of door.openings");
  await expect.poll(() => texts(".plot-value")).toEqual(["Tick", "10"]);

  const area = page.locator(".plot .u-over").first();
  const { x, y, width } = await area.boundingBox();
  await page.mouse.move(x + width * 0.45, y + 10);
  await expect.poll(() => texts(".plot-value")).toEqual(["Tock", "3"]);

  const range = async () =>
    (await page.locator(".plot-list").getAttribute("data-range")).split(" ").map((ns) => Math.round(ns / 1e8));
  await drag(page, area, 0.25, 0.5);
  expect(await range()).toEqual([5, 10]);
  await area.dblclick();
  expect(await range()).toEqual([0, 20]);
  await page.getByRole("region", { name: "Plots" }).getByRole("button", { name: "Zoom in" }).click();
  expect(await range()).toEqual([6, 20]);
});

describe("the pointer", () => {
  test("reads what archeSim.get gives at the same time, on thinned plots", async () => {
    const names = ["coil.i", "rotor.w", "controller.closed"];
    const { page, sim } = userOf(
      (await open("examples/pwm-motor.arche", ["--for", "3s", "--watch", names.join()])).page,
    );
    await sim("seek(3e9)");
    for (const [step, share] of [0.85, 0.013, 0.4, "zoom", 0.31, 0.77].entries()) {
      if (typeof share === "string") {
        await drag(page, firstArea(page), 0.6, 0.63);
        continue;
      }
      await pointAt(page, share);
      const [from, to] = await rangeOf(page);
      await expect.poll(async () => ((await readings(page))[0] - from) / (to - from)).toBeCloseTo(share, 2);
      const [time, shown] = await readings(page);
      const wanted = await page.evaluate(`archeSim.seek(${time}); ${JSON.stringify(names)}.map(archeSim.get)`);
      expect(
        names.map((name) => JSON.parse(shown[name])),
        `step ${step}`,
      ).toEqual(wanted);
      await sim("seek(3e9)");
    }
  });

  test("reads every digit, and nothing after now", async () => {
    const { page, sim, texts } = await openExtremes(["serial", "offset", "delay", "broken"]);
    await pointAt(page, 0.45);
    expect(Object.values((await readings(page))[1])).toEqual([
      "18446744073709551603",
      "1000000000000003",
      "3600.000000003 s",
      "NaN",
    ]);
    await sim("seek(0.5e9)");
    await expect.poll(() => texts(".plot-value")).toEqual(Array(4).fill("–"));
  });
});

test("a zoomed step plot starts with the level held at its left edge", async () => {
  const { page } = await openExtremes(["stairs"]);
  // From 70 at the left edge to 40: the only point in view is the step down.
  await drag(page, firstArea(page), 0.2, 0.3);
  await page.mouse.move(0, 0);
  await expect
    .poll(async () => (await axisLabels(page, "Value axis"))[0])
    .toEqual(expect.arrayContaining(["40", "70"]));
  const heightOfLineAt = (share: number) =>
    page.locator(".plot canvas").evaluate((canvas: HTMLCanvasElement, share) => {
      const over = canvas.parentElement.querySelector<HTMLElement>(".u-over");
      const x = Math.round(over.offsetLeft + over.offsetWidth * share);
      const { data } = canvas.getContext("2d").getImageData(x, 0, 1, canvas.height);
      const row = [...Array(canvas.height).keys()].find((y) => data[4 * y + 2] - data[4 * y] > 100);
      return 1 - row / canvas.height;
    }, share);
  expect(await heightOfLineAt(0.01)).toBeGreaterThan(0.8);
  expect(await heightOfLineAt(0.99)).toBeLessThan(0.2);
});

test.each([
  ["desktop", {}],
  ["phone", PHONE],
])("each axis draws at least two labels, all different and whole, on a %s", async (_, options) => {
  const names = ["level", "near", "tiny", "huge", "offset", "serial", "broken", "delay", "lit", "phase"];
  const { page, sim } = await openExtremes(names, options);
  // What each canvas was last given to write, and whether that fitted on it.
  await page.evaluate(() => {
    const { clearRect, fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.clearRect = function (...rest) {
      this.canvas.written = [];
      clearRect.apply(this, rest);
    };
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      const { actualBoundingBoxLeft: left, actualBoundingBoxRight: right } = this.measureText(text);
      this.canvas.written.push(x - left >= 0 && x + right <= this.canvas.width ? text : "cut");
      fillText.call(this, text, x, y);
    };
  });
  const expectSoundLabels = async () => {
    const written = () => page.locator(".plot-list canvas").evaluateAll((all) => all.map((canvas) => canvas.written));
    const named = [...(await axisLabels(page, "Value axis")), ...(await axisLabels(page, "Time axis"))];
    await expect.poll(written).toEqual(named);
    expect(named.filter((labels) => labels.length < 2 || new Set(labels).size < labels.length)).toEqual([]);
  };
  await sim("reset()");
  await sim("seek(1.9e9)");
  await expectSoundLabels();
  await page.getByRole("group", { name: "Plotted values" }).focus();
  for (let press = 0; press < 60; press++) await page.keyboard.press("z");
  const [from, to] = await rangeOf(page);
  expect(to - from).toBe(10);
  await expectSoundLabels();
});

test("values share a plot, each with its reading, and part again", async () => {
  const { page, click, texts } = await openExtremes(["stairs", "level", "phase"]);
  const plots = () =>
    page
      .locator(".plot")
      .evaluateAll((all) =>
        all.map((plot) => [...plot.querySelectorAll(".plot-name")].map((name) => name.textContent.slice(4)).join()),
      );
  await click("Add value to the plot of odd.stairs");
  await page.getByRole("option", { name: "odd.level" }).click();
  for (const name of ["lit", "phase"]) {
    await page.getByRole("button", { name: "Add value to the plot of odd.stairs" }).press("Enter");
    await page.keyboard.type(`odd.${name}`);
    await page.keyboard.press("Enter");
  }
  await page.getByText("odd.phase is plotted apart: its axis has names, and that of odd.stairs has numbers.").waitFor();
  expect(await plots()).toEqual(["stairs,level,lit", "phase"]);
  expect((await axisLabels(page, "Value axis"))[0]).toEqual(expect.arrayContaining(["0", "200"]));
  await pointAt(page, 0.2);
  await expect.poll(async () => (await texts(".plot-value")).slice(0, 3)).toEqual(["70", "200", "true"]);

  await page.mouse.move(0, 0);
  await click("Give odd.level a plot of its own");
  await click("Remove the plot of odd.stairs");
  await expect.poll(plots).toEqual(["lit", "phase", "level"]);
});

test("a new plot scrolls into view, a long name keeps its end, and enlarged plots fill the panel", async () => {
  const { page, click, field } = await openExtremes(["level", "near", "tiny", "huge", "offset"], {
    viewport: { width: 1100, height: 800 },
  });
  await field("Add a plot").fill("much_too");
  await page.keyboard.press("Enter");
  const added = page.locator(".plot").nth(5);
  const gapAboveAxis = async () => {
    const { y, height } = await added.boundingBox();
    return (await page.locator(".time-axis").boundingBox()).y - (y + height);
  };
  await expect.poll(gapAboveAxis).toBeGreaterThan(-1);

  const name = added.getByTitle(`odd.${LONG_NAME}`, { exact: true });
  const [box, text] = [await name.boundingBox(), await name.locator("bdi").boundingBox()];
  expect(text.x).toBeLessThan(box.x - 20);
  expect(text.x + text.width).toBeCloseTo(box.x + box.width, 0);

  await click("Enlarge the plots");
  await expect.poll(async () => (await firstArea(page).boundingBox()).width).toBeGreaterThan(900);
  expect((await firstArea(page).boundingBox()).height).toBeGreaterThan(60);
  expect(Math.abs(await gapAboveAxis())).toBeLessThan(1);
});

test("Reset clears the zoom, and going back does not", async () => {
  const { page, sim } = await openExtremes(["stairs"]);
  await drag(page, firstArea(page), 0.02, 0.5);
  const zoomed = await rangeOf(page);
  await sim("seek(0)");
  expect(await rangeOf(page)).toEqual(zoomed);
  await page.evaluate("archeSim.reset(); archeSim.seek(2e9)");
  await expect.poll(() => rangeOf(page)).toEqual([0, 2e9]);
});

test("a finger reads, pinches and drags a plot, and swiping up scrolls the page", async () => {
  const { page, texts } = await openExtremes(["stairs"], PHONE);
  await firstArea(page).scrollIntoViewIfNeeded();
  const { x, y, width } = await firstArea(page).boundingBox();
  const touch = (fingers, rise = 0) => swipe(page, firstArea(page), fingers, rise);
  const tenths = async () => (await rangeOf(page)).map((ns) => Math.round(ns / 1e8));

  await page.touchscreen.tap(x + width * 0.2, y + 10);
  await expect.poll(() => texts(".plot-value")).toEqual(["70"]);
  expect(await page.locator(".cursor-time").isVisible()).toBe(true);
  await touch([
    [0.4, 0.25],
    [0.6, 0.75],
  ]);
  await expect.poll(tenths).toEqual([6, 14]);
  await page.getByRole("region", { name: "Plots" }).getByRole("button", { name: "Fit" }).tap();
  await touch([[0.25, 0.75]]);
  await expect.poll(tenths).toEqual([5, 15]);

  const scrolled = await page.evaluate("scrollY");
  await touch([[0.5, 0.5]], 120);
  await expect.poll(() => page.evaluate("scrollY")).toBeGreaterThan(scrolled + 50);
  expect(await tenths()).toEqual([5, 15]);
});

test("on a phone a finger shares a plot, and every target of the plots and the controls is 44 px and on screen", async () => {
  const { page } = await openExtremes(["stairs", "level"], PHONE);
  const misfits = () =>
    page.locator(":is(.plots, .controls) :is(button, input, select, [role=option]):visible").evaluateAll((all) =>
      all
        .filter((target) => {
          const { width, height, left, right } = target.getBoundingClientRect();
          return width < 44 || height < 44 || left < 0 || right > innerWidth;
        })
        .map((target) => target.ariaLabel ?? target.textContent),
    );
  await page.getByRole("button", { name: "Add value to the plot of odd.stairs" }).tap();
  expect(await misfits()).toEqual([]);
  await page.getByRole("option", { name: "odd.level" }).tap();
  await expect.poll(() => page.locator(".plot").count()).toBe(1);
  expect(await misfits()).toEqual([]);
});

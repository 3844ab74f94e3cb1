// A physical network in the page, against its closed form and the native run.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/archec.ts";
import { pageModel, runNatively, usePages } from "../support/page.ts";

const open = usePages();
const circuit = pageModel("circuit");
const MS = 1e6;
/** The answer to one volt from time 0. */
const charge = (ns) => (ns > 0 ? 1 - Math.exp(-ns / (100 * MS)) : 0);

test("a step and a pulse pushed by the form follow the closed form, and replay natively", async () => {
  const { page } = await open(circuit);
  const field = (name) => page.getByLabel(name, { exact: true });
  const push = () => page.getByRole("button", { name: "Push now" }).click();
  expect((await field("Source").locator("option").allTextContents()).sort()).toEqual(["monitor.offset", "supply.V"]);
  await field("Source").selectOption("supply.V");
  await page.evaluate("archeSim.seek(200e6)");
  await field("Amount").fill("1,5");
  await push();
  expect(await page.locator(".problem").allTextContents()).toEqual(["Give a number, such as 1.5."]);
  await field("Amount").fill("1.5");
  await push();
  await page.evaluate("archeSim.seek(500.3e6)");
  await field("Shape").selectOption({ label: "Pulse, for a time" });
  await field("Amount").fill("-2");
  await field("Duration").fill("50 ms");
  await push();
  await page.evaluate("archeSim.seek(archeSim.end); archeSim.watch('supply.V')");

  const { series, inputs, trace } = await page.evaluate(() => {
    const { series, inputs, trace } = archeSim;
    return { series, inputs, trace };
  });
  expect(series["supply.V"]).toEqual({
    t: [0, 200 * MS, 500.3 * MS, 550.3 * MS, 1000 * MS],
    v: [1, 2.5, 0.5, 2.5, 2.5],
  });
  const { t, v } = series["filter.c.v"];
  expect(t.length).toBeGreaterThan(1000);
  const expected = (ns) =>
    charge(ns) + 1.5 * charge(ns - 200 * MS) - 2 * (charge(ns - 500.3 * MS) - charge(ns - 550.3 * MS));
  expect(Math.max(...t.map((ns, index) => Math.abs(v[index] - expected(ns))))).toBeLessThan(1e-9);

  const saved = join(temporaryFolder(), "inputs.json");
  writeFileSync(saved, JSON.stringify(inputs));
  const native = runNatively(circuit, ["--inputs", saved]);
  expect([trace, v.at(-1)]).toEqual([native.events, native.final["filter.c.v"]]);
});

test("a crossing is the next event, and is plotted at its own time", async () => {
  const { page } = await open(circuit);
  await page.keyboard.press("ArrowRight");
  await page.waitForFunction("archeSim.get('monitor.state') === 'High'");
  const crossing = await page.evaluate("archeSim.now");
  expect(Math.abs(crossing - 100 * MS * Math.LN2)).toBeLessThan(1000);
  await page.evaluate("archeSim.seek(archeSim.end); archeSim.watch('monitor.state')");
  expect(await page.evaluate("archeSim.series['monitor.state'].t")).toEqual([0, crossing, 1000 * MS]);
});

test("the diagram has the joins and the signal, and 1× is real time", async () => {
  const { page } = await open(circuit);
  expect(await page.locator(".wire.signal title").allTextContents()).toEqual(["meter.y → monitor.level"]);
  expect(await page.locator(".wire.join title").allTextContents()).toContain("supply.p — filter.input");
  // Inside the filter, where the resistor, the capacitor and `output` meet.
  expect(await page.locator(".junction").count()).toBe(1);
  expect(await page.getByLabel("Speed").getAttribute("title")).toContain("1× shows 1 s a second");
});

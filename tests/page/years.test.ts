// The page of a run that lasts years.
import { expect, test } from "vitest";
import { DAY } from "../../web/src/view/index.ts";
import { pageModel, runNatively, usePages } from "../support/page.ts";
import { userOf } from "./user.ts";

const open = usePages();
const seasons = pageModel("seasons");

test.each([365, 36_525])("%i days can be run, stepped, scrubbed and saved", async (days) => {
  const flags = ["--for", `${days}d`];
  const { page, click, field, sim, texts, until } = userOf((await open(seasons, flags)).page);
  const clock = () => page.getByRole("timer").textContent();
  await field("Step size").fill("200 d");
  await click("Step forward by 200 d");
  expect([await clock(), await texts(".clock small")]).toEqual(["200d 00:00:00.000", [`of ${days} d`]]);
  await sim("inject('barrel', 'inlet', 'WATER', { litres: 5 })");

  await click("Run to the end");
  await until("!archeSim.playing");
  expect([await sim("now"), await clock()]).toEqual([days * DAY, `${days}d 00:00:00.000`]);
  const trace = await sim("trace");
  await click("Files");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the inputs").click()]);
  expect(runNatively(seasons, [...flags, "--inputs", await download.path()]).events).toEqual(trace);

  // No number holds the last event's time, and its row must still lead to it.
  const last = page.locator(".row").last();
  const time = await last.locator(".row-time").textContent();
  await last.click();
  expect([await clock(), await sim("trace.length")]).toEqual([time, trace.length]);

  await field("Time scrubber").fill("500");
  expect(await clock()).toMatch(/^\d+d \d\d:00:00\.000$/);
  await field("Time scrubber").fill("1000");
  expect(await sim("now")).toBe(days * DAY);
});

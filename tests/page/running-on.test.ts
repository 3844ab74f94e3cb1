// A run's end can move, and its pace can be chosen.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { temporaryModel } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { pageModel, runNatively, usePages, writePage } from "../support/page.ts";
import { userOf } from "./user.ts";

const open = usePages();
const openFile = useBrowser();
const door = pageModel("door");

const nanosecond = () =>
  temporaryModel(`simulation { duration: 100ms }
    component Bus { states { state Idle  state Start  Idle -> Start on "after 1ms"  Start -> Idle on "after 1ns" } }
    system S { part bus: Bus }`);

test("sending at the end says so and offers to run on, which gives the longer run", async () => {
  const { page, click, field, sim, texts } = userOf((await open(door)).page);
  await sim("seek(2e9)");
  await field("code").fill("1234");
  await click("Send now");
  const status = page.getByRole("status");
  expect(await status.textContent()).toContain("Sent, but the run is at its end");
  await status.getByRole("button", { name: "Run on" }).click();
  expect([await sim("playing"), await sim("end"), await texts(".clock small")]).toEqual([true, 4e9, ["of 4 s"]]);
  expect(await status.textContent()).toBe("");
  await page.evaluate(
    "archeSim.pause(); archeSim.seek(3e9); archeSim.inject('door', 'panel', 'SHUT'); archeSim.seek(4e9)",
  );
  const trace = await sim("trace");

  await click("Files");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the inputs").click()]);
  const inputs = await download.path();
  expect(runNatively(door, ["--inputs", inputs, "--for", "4s"]).events).toEqual(trace);

  const fresh = userOf((await open(door)).page);
  await fresh.page.setInputFiles("[type=file]", inputs);
  await fresh.until("archeSim.inputs.length === 2");
  await fresh.sim("seek(archeSim.end)");
  expect(await fresh.sim("trace")).toEqual(trace);
});

test("a page starts paused at 1×, and offers real time and the whole run in 20 s", async () => {
  const { click, field, sim, until } = userOf((await open(nanosecond())).page);
  const rate = () => field("Speed").getAttribute("aria-valuetext");
  expect([await sim("playing"), await rate()]).toEqual([false, "1× shows 1 ns a second"]);
  await sim("speed = 10");
  await field("Pace").selectOption("Whole run in 20 s");
  expect(await rate()).toBe("1× shows 5 ms a second");
  await field("Pace").selectOption("Real time");
  expect(await rate()).toBe("1× shows 1 s a second");
  await click("Play");
  await until("archeSim.now === archeSim.end");
});

test("a page whose set-up says so plays by itself, at a pace that shows something", async () => {
  const path = writePage(nanosecond());
  writeFileSync(path, readFileSync(path, "utf8").replace('"standIns":', '"autoplay":true,$&'));
  const { sim, until } = userOf((await openFile(path)).page);
  await until("window.archeSim?.now > 1e6");
  expect(await sim("pace")).toBe("whole");
});

// "Pause when", for the user's own inputs and for conditions on values.
import { expect, test } from "vitest";
import { pageModel, usePages } from "../support/page.ts";
import { userOf } from "./user.ts";

const open = usePages();

async function openPauses(model: string) {
  const user = userOf((await open(pageModel(model))).page);
  const tab = (name: string) => user.page.getByRole("tab", { name }).click();
  await tab("Pause when");
  const add = async (condition: string) => {
    await user.field("Condition on values").fill(condition);
    await user.click("Add the condition");
  };
  return { ...user, tab, add, status: () => user.page.getByRole("status").textContent() };
}

test("playing pauses on what a Send causes in its instant", async () => {
  const { click, field, sim, tab, status } = await openPauses("door");
  await field("State entered").selectOption("Opening");
  await click("Add the state");
  await tab("Send");
  await field("code").fill("1234");
  await sim("speed = 0.1");
  await click("Play");
  await click("Send now");
  expect([await sim("playing"), await status()]).toEqual([false, "Paused because door enters Opening."]);
  expect(await sim("now")).toBe(await sim("inputs[0].t"));
});

test("a quantity pauses the run at its crossing at any speed, and so does a Push", async () => {
  const { add, click, sim, status, until } = await openPauses("circuit");
  await add("meter.y > 0.25");
  const stops = [];
  for (const start of ["Run to the end", "Play"]) {
    await sim("seek(0)");
    await click(start);
    await until("!archeSim.playing");
    stops.push(await sim("now"));
  }
  expect(await status()).toBe("Paused because meter.y > 0.25.");
  expect(stops[1]).toBe(stops[0]);
  expect(Math.abs(stops[0] + 1e8 * Math.log(0.75))).toBeLessThan(100);

  await add("monitor.state == High");
  await sim("play(); archeSim.push('monitor.offset', 1)");
  expect([await sim("playing"), await status()]).toEqual([false, "Paused because monitor.state == High."]);
});

test("a bad condition stays in its field with the reason, and one that holds already says so", async () => {
  const { add, field, status, texts } = await openPauses("door");
  await add("clock.beats >= 0");
  expect(await status()).toContain("clock.beats >= 0 is true already");
  expect(await field("Condition on values").inputValue()).toBe("");
  await add("clock.beets > 1");
  expect(await texts(".condition .problem")).toEqual(["`clock` has no `beets`; did you mean `beats`?"]);
  expect(await field("Condition on values").inputValue()).toBe("clock.beets > 1");
  expect(await texts(".chips li")).toEqual(["clock.beats >= 0"]);
});

// Paces, a moving end and undoing, on a clock that the test moves.
import { expect, test } from "vitest";
import { Session } from "../../web/src/index.ts";
import { watchablePace } from "../../web/src/view/index.ts";
import { temporaryModel } from "../support/archec.ts";
import { pageModel, runNatively } from "../support/page.ts";
import { loadSimulator } from "../support/simulator.ts";

const door = pageModel("door");

test.each([
  ["real", 1e9],
  ["whole", 5e8],
])("the %s pace shows %d ns in a second, times the speed", async (pace, ns) => {
  const [{ api: sim }, clock] = await loadSimulator(door, ["--for", "10s"]);
  sim.speed = 3;
  sim.pace = pace;
  sim.play();
  for (let frame = 0; frame < 50; frame++) clock.frame(20);
  expect(sim.now).toBe(ns);
  sim.speed = 2;
  for (let frame = 0; frame < 50; frame++) clock.frame(20);
  expect(sim.now).toBe(3 * ns);
  expect(() => Object.assign(sim, { pace: "fast" })).toThrow('`pace` must be "model", "real" or "whole"');
});

test("a page that plays by itself keeps the model's pace when that shows the run in 10 to 60 s", () => {
  const paceFor = (seconds: number) => watchablePace({ pace: { ns: 1e6 }, end: seconds * 1e6 });
  expect([1, 10, 60, 1000].map(paceFor)).toEqual(["whole", "model", "model", "whole"]);
});

test("an endless run plays, rushes and seeks past its end, with the results of a longer one", async () => {
  const circuit = pageModel("circuit");
  const [simulator, clock] = await loadSimulator(circuit, ["--for", "30ms"]);
  const { api: sim } = simulator;
  simulator.endless = true;
  const frames = [];
  new Session(simulator).subscribe(({ frame }) => frames.push(frame));
  for (const start of [() => sim.play(), () => simulator.rush()]) {
    const { end } = sim;
    start();
    for (let frame = 0; frame < 4; frame++) await clock.frame(15);
    expect([sim.playing, sim.now > end]).toEqual([true, true]);
  }
  await sim.seek(6e8);
  expect(frames.filter(({ finished, endless }) => finished || !endless)).toEqual([]);
  const { events, final } = runNatively(circuit, ["--for", "600ms"]);
  expect([sim.trace, sim.get("meter.y")]).toEqual([events, final["meter.y"]]);
});

test("an endless run steps to an event far past its end", async () => {
  const [simulator] = await loadSimulator(
    temporaryModel('component P { states { state A  state B  A -> B on "after 1h" } } system S { part p: P }'),
  );
  simulator.endless = true;
  new Session(simulator).send({ type: "step" });
  expect([simulator.api.now, simulator.api.get("p.state")]).toEqual([3600e9, "B"]);
});

test("a script runs on, and undoes a reset with its end", async () => {
  const [{ api: sim }] = await loadSimulator(door);
  expect(sim.undo()).toBe(false);
  sim.runOn(5e8);
  sim.seek(9e9);
  sim.inject("door", "service", "SETUP", { serial: 2n ** 64n - 1n, at: { x: 0.1 } });
  const state = () => [sim.now, sim.end, sim.inputs, sim.trace];
  const before = state();
  sim.reset();
  expect([before[0], sim.end]).toEqual([2.5e9, 2e9]);
  expect(sim.undo()).toBe(true);
  expect(state()).toEqual(before);
});

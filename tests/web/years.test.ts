// Past 2^53 ns a JavaScript number rounds a time. Nothing may stall, or miss an event or its end, because of that.
import { describe, expect, test } from "vitest";
import { Session } from "../../web/src/index.ts";
import { DAY, formatDuration, formatTime, HOUR, parseDuration, type Update } from "../../web/src/view/index.ts";
import { archecOutput, temporaryModel } from "../support/archec.ts";
import { pageModel, runNatively } from "../support/page.ts";
import { loadSimulator } from "../support/simulator.ts";

const seasons = pageModel("seasons");
const YEAR = 365 * DAY;

describe.each(["365d", "36525d", "3155759999999999999ns"])("a run of %s", (length) => {
  const flags = ["--for", length];

  test("plays to its end, with the native trace", async () => {
    const [{ api: sim }, clock] = await loadSimulator(seasons, flags);
    sim.pace = "whole";
    sim.play();
    for (let frame = 0; frame < 201; frame++) clock.frame(100);
    expect([sim.now, sim.playing]).toEqual([sim.end, false]);
    const { events, end } = runNatively(seasons, flags);
    expect(sim.trace).toEqual(events);
    expect([typeof end, typeof events[1].t, typeof events.at(-1).t]).toEqual(["string", "number", "string"]);
  });

  test("steps through every event, and goes back to each by its time", async () => {
    const [{ api: sim }] = await loadSimulator(seasons, flags);
    const { events } = runNatively(seasons, flags);
    for (let steps = 0; steps < 1000 && sim.now < sim.end; steps++) sim.step();
    expect([sim.now, sim.trace.length]).toEqual([sim.end, events.length]);
    for (const { t } of events.slice(-12)) {
      const ofInstant = events.filter((event) => event.t === t);
      sim.seek(t);
      expect(sim.trace.at(-1)).toEqual(ofInstant.at(-1));
      expect(sim.traceRange(t, t)).toEqual(ofInstant);
      expect(sim.traceRange(sim.now, sim.now)).toEqual(ofInstant);
    }
  });

  test("saves the series that archec writes", async () => {
    const [simulator] = await loadSimulator(seasons, [...flags, "--watch", "barrel.litres"]);
    const session = new Session(simulator);
    const updates: Update[] = [];
    session.subscribe((update) => updates.push(update));
    simulator.api.seek(simulator.api.end);
    session.send({ type: "saveSeries" });
    const native = archecOutput(["sim", seasons, ...flags, "--watch", "barrel.litres", "--csv", "-"]);
    expect(updates.find(({ type }) => type === "file")).toMatchObject({ text: native });
  });
});

test("an input keeps its exact time, as a string only past 2^53", async () => {
  const [simulator] = await loadSimulator(seasons);
  const sim = simulator.api;
  for (let inputs = 0; inputs < 3; inputs++) {
    sim.step();
    sim.inject("barrel", "inlet", "WATER", { litres: 1 });
  }
  const { inputs } = sim;
  expect(inputs.map(({ t }) => t)).toEqual([91 * DAY + 1, 91.25 * DAY + 1, "15724800000000002"]);
  sim.seek(sim.end);
  const { trace } = sim;
  sim.reset();
  expect([sim.undo(), sim.inputs, sim.trace]).toEqual([true, inputs, trace]);
});

test("the smallest step, pace and lengthening still move", async () => {
  const model = temporaryModel(`
    component Bus { states { state Idle  state Start  Idle -> Start on "after 100ns" } }
    system S { part bus: Bus }`);
  const [{ api: sim }, clock] = await loadSimulator(model, ["--for", "36000d"]);
  const start = 30_000 * DAY;
  sim.seek(start);
  sim.stepBy(1);
  expect(sim.now - start).toBe(512);
  sim.stepBy(-1);
  expect(sim.now).toBe(start);
  sim.play();
  for (let frame = 0; frame < 512; frame++) clock.frame(100);
  expect(sim.now - start).toBe(5120);
  sim.runOn(1);
  expect(sim.end - 36_000 * DAY).toBe(512);
  sim.runOn();
  expect(sim.end).toBe(36_525 * DAY);
});

test("an endless run steps past 104 days, and stops at 100 years", async () => {
  const [simulator, clock] = await loadSimulator(seasons, ["--for", "1s"]);
  simulator.endless = true;
  for (let steps = 0; steps < 5; steps++) simulator.api.step();
  expect(simulator.api.get("garden.state")).toBe("Autumn");
  simulator.api.seek(36_525 * DAY - 1e9);
  simulator.rush();
  for (let frame = 0; frame < 3; frame++) clock.frame(16);
  expect([simulator.api.now, simulator.playing]).toEqual([36_525 * DAY, false]);
});

test("only a long run shows days", () => {
  expect([formatTime(2 * DAY, 100 * DAY), formatDuration(2 * DAY, 100 * DAY)]).toEqual(["172800.000 s", "172800 s"]);
  expect([HOUR, DAY + 1, YEAR + 6 * HOUR, 36_000 * DAY + 1e6].map((ns) => formatTime(ns, YEAR))).toEqual([
    "3600.000 s",
    "1d 00:00:00.000000001",
    "365d 06:00:00.000",
    "36000d 00:00:00.001",
  ]);
  const lengths = ["20 ms", "90.1 s", "1.5 min", "6 h", "18.25 d", "36525 d"];
  expect(lengths.map((text) => formatDuration(parseDuration(text), YEAR))).toEqual(lengths);
  expect([formatDuration(-YEAR - 1e9), parseDuration("36526d")]).toEqual(["-365d 00:00:01", null]);
});

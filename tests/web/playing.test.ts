import { describe, expect, test } from "vitest";
import { Session } from "../../web/src/index.ts";
import { type Frame, formatDuration, formatTime, parseDuration } from "../../web/src/view/index.ts";
import { temporaryModel } from "../support/archec.ts";
import { pageModel } from "../support/page.ts";
import { loadSimulator } from "../support/simulator.ts";

const MS = 1e6;

describe("playing", () => {
  test("shows the shortest timeout in a second, times the speed", async () => {
    const [{ api: sim }, clock] = await loadSimulator(pageModel("door"));
    sim.play();
    for (let frame = 0; frame < 50; frame++) clock.frame(20);
    expect(sim.now).toBe(100 * MS);
    sim.speed = 10;
    for (let frame = 0; frame < 50; frame++) clock.frame(20);
    expect(sim.now).toBe(1100 * MS);
    for (let frame = 0; frame < 50; frame++) clock.frame(20);
    expect([sim.now, sim.playing]).toEqual([sim.end, false]);
  });

  test("does not jump when frames come back after an hour", async () => {
    const [{ api: sim }, clock] = await loadSimulator(pageModel("door"));
    sim.play();
    clock.frame(3_600_000);
    clock.frame(20);
    expect(sim.now).toBe(12 * MS);
  });

  test("yields to the page when the engine cannot keep up, and owes nothing afterwards", async () => {
    const [simulator, clock] = await loadSimulator(
      temporaryModel(`component Busy {
          fn spin() \`\`\`arche loop { wait 1us } \`\`\`
          fn main() \`\`\`arche spin() \`\`\`
          states { state A  A -> A on "after 1s" }
        }
        system S { part busy: Busy }`),
    );
    simulator.play();
    clock.drift = 1;
    clock.frame(100);
    expect(simulator.api.now).toBeGreaterThan(0);
    expect(simulator.api.now).toBeLessThan(50 * MS);
    expect(simulator.lagging).toBe(true);
    const before = simulator.api.now;
    clock.drift = 0;
    clock.frame(1);
    expect(simulator.api.now - before).toBeLessThan(20 * MS);
  });

  test.each([
    [
      "a thread's period",
      "fn tick() ```arche ```",
      "deployment D for S { thread t { period: 4ms  step: p.tick } }",
      4 * MS,
    ],
    ["a param's timeout", 'param d: duration = 3ms  states { state A  A -> A on "after d" }', "", 3 * MS],
    ["the wait of a main", "fn main() ```arche loop { wait 2ms } ```", "", 2 * MS],
    ["nothing", "fn main() ```arche ```", "", 1000 * MS],
  ])("takes its pace from %s", async (_, members, rest, ns) => {
    const [{ engine }] = await loadSimulator(
      temporaryModel(`component P { ${members} } system S { part p: P } ${rest}`),
    );
    expect(engine.model.pace.ns).toBe(ns);
  });
});

test("the model and every update survive being sent as JSON", async () => {
  const [simulator] = await loadSimulator(pageModel("door"));
  const session = new Session(simulator);
  const updates = [];
  session.subscribe((update) => updates.push(update));
  session.send({ type: "focus", focus: { parts: [0, 1, 2, 3], overview: true, machinePart: 1, inspectedPart: 0 } });
  session.send({ type: "seek", t: 300 * MS });
  session.send({ type: "watch", name: "no.such" });
  session.send({ type: "saveSeries" });
  await Promise.resolve();
  expect(updates.map(({ type }) => type)).toEqual(["frame", "notice", "file", "frame"]);
  expect(updates.at(-1).frame.flights).toMatchObject([{ from: [1, 0], to: [3, 0], msg: "BEAT", arrive: 350 * MS }]);
  expect(JSON.parse(JSON.stringify([session.model, updates]))).toStrictEqual([session.model, updates]);
});

test("zooming in on a thinned plot brings every point back", async () => {
  const [simulator, clock] = await loadSimulator(pageModel("busy"), ["--watch", "source.count"]);
  const session = new Session(simulator);
  let frame: Frame;
  session.subscribe((update) => {
    frame = update.frame;
  });
  simulator.api.seek(400 * MS);
  session.send({ type: "focus", focus: { plotRange: [100 * MS, 100 * MS + 9000] } });
  await Promise.resolve();
  expect(frame.plots[0].v.length).toBeLessThan(6);
  clock.frame(16);
  await Promise.resolve();
  expect(frame.plots[0].v.slice(0, 10)).toEqual(Array.from({ length: 10 }, (_, index) => 100_000 + index));
});

test("times are read and written without rounding", () => {
  expect(["1.5ms", " 20 µs ", "0", "2min", "9007199254740991ns"].map(parseDuration)).toEqual([
    1.5e6,
    2e4,
    0,
    1.2e11,
    2 ** 53 - 1,
  ]);
  expect(["", "5", "1,5ms", "0.5ns", "ms", "1e9h"].map(parseDuration)).toEqual(Array(6).fill(null));
  expect([0, 5e8, 1e9, 2 ** 53 - 1].map((ns) => formatTime(ns))).toEqual([
    "0.000 ms",
    "500.000 ms",
    "1.000 s",
    "9007199.254740991 s",
  ]);
  expect([250, 1500, 2e9].map((ns) => formatDuration(ns))).toEqual(["250 ns", "1.5 µs", "2 s"]);
});

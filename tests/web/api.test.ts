import { describe, expect, test } from "vitest";
import { temporaryModel } from "../support/archec.ts";
import { pageModel } from "../support/page.ts";
import { loadSimulator } from "../support/simulator.ts";

const MS = 1e6;

async function load(model = pageModel("door")) {
  const [simulator] = await loadSimulator(model);
  return simulator.api;
}

describe("time", () => {
  test("starts paused with instant 0 done", async () => {
    const sim = await load();
    expect([sim.now, sim.end, sim.playing, sim.speed]).toEqual([0, 2000 * MS, false, 1]);
    expect(sim.trace.map((event) => event.to)).toEqual(["Closed", "Tick"]);
  });

  test("step goes to each next event, past timeouts that no longer count, and then to the end", async () => {
    const sim = await load();
    sim.inject("door", "panel", "OPEN", { code: 1234 });
    sim.inject("door", "panel", "SHUT");
    const times = Array.from({ length: 3 }, () => {
      sim.step();
      return sim.now / MS;
    });
    expect(times).toEqual([250, 350, 500]);
    for (let count = 0; count < 20; count++) sim.step();
    expect(sim.now).toBe(sim.end);
  });

  test("stepBy and seek stay inside the run", async () => {
    const sim = await load();
    sim.stepBy(-5);
    expect(sim.now).toBe(0);
    sim.stepBy(1e30);
    expect(sim.now).toBe(sim.end);
    sim.stepBy(-1750 * MS);
    expect([sim.now, sim.get("clock.state")]).toEqual([250 * MS, "Tock"]);
    sim.seek(250 * MS - 1);
    expect(sim.get("clock.state")).toBe("Tick");
  });

  test("an error that ends the run stops time there, and going back undoes it", async () => {
    const sim = await load(
      temporaryModel(`message M {}
        component Spin { in rx: data receives M  fn main() \`\`\`arche wait 1s; loop { wait 0s } \`\`\` }
        system S { part spin: Spin }`),
    );
    sim.seek(sim.end);
    expect([sim.now, sim.trace.at(-1).kind]).toEqual([1e9, "error"]);
    expect(() => sim.inject("spin", "rx", "M")).toThrow("an error ended the run");
    sim.stepBy(-1);
    expect(sim.trace).toEqual([]);
  });
});

describe("inputs", () => {
  test("going back replays what was sent, and sending while back drops the future", async () => {
    const sim = await load();
    sim.seek(1000 * MS);
    sim.inject("door", "panel", "OPEN", { code: 1234 });
    sim.seek(1200 * MS);
    const first = sim.trace;
    sim.seek(999 * MS);
    expect(sim.get("door.openings")).toBe(0);
    sim.seek(1200 * MS);
    expect(sim.trace).toEqual(first);

    sim.seek(500 * MS);
    sim.inject("door", "panel", "SHUT");
    sim.seek(1200 * MS);
    expect(sim.get("door.openings")).toBe(0);
    expect(sim.inputs).toEqual([{ t: 500 * MS, kind: "send", part: "door", port: "panel", msg: "SHUT", payload: {} }]);
    sim.reset();
    expect([sim.now, sim.inputs, sim.trace.length]).toEqual([0, [], 2]);
  });

  test("an input comes after all that happens at its time, and may name a delegated port", async () => {
    const sim = await load();
    sim.seek(350 * MS);
    sim.inject("cabinet", "beat", "BEAT", { n: 7 });
    expect(sim.trace.slice(-3).map((event) => event.text ?? event.from)).toEqual(["beat 1", "you", "beat 7"]);
  });

  test("a 64-bit field keeps every digit", async () => {
    const sim = await load();
    sim.inject("door", "service", "SETUP", { at: { x: 1 }, serial: 18446744073709551615n });
    expect(sim.get("door.service.serial")).toBe("18446744073709551615");
  });

  test("a bad argument throws, names itself and changes nothing", async () => {
    const sim = await load();
    sim.seek(900 * MS);
    sim.inject("door", "panel", "SHUT");
    sim.seek(400 * MS);
    const state = () => [sim.now, sim.speed, sim.inputs, sim.trace, sim.series];
    const before = state();
    const calls = [
      [() => sim.inject("dor", "panel", "SHUT"), "dor"],
      [() => sim.inject("door", "panl", "SHUT"), "panl"],
      [() => sim.inject("door", "panel", "BEAT"), "BEAT"],
      [() => sim.inject("door", "panel", "OPEN", { cod: 1 }), "cod"],
      [() => sim.inject("door", "panel", "OPEN", { code: 1.5 }), "code"],
      [() => sim.inject("door", "panel", "OPEN", { code: Number.NaN }), "code"],
      [() => sim.inject("door", "panel", "OPEN", 7), "payload"],
      [() => sim.inject(undefined, "panel", "SHUT"), "part"],
      [() => sim.push("door.share", 1), "door.share"],
      [() => sim.push("door.share", "1"), "amount"],
      [() => sim.push("door.share", 1, 0), "ns"],
      [() => sim.seek(-1), "ns"],
      [() => sim.seek("1s"), "ns"],
      [() => sim.stepBy(Number.NaN), "ns"],
      [() => sim.traceRange(5, 4), "to"],
      [() => sim.get("door.nothing"), "nothing"],
      [() => sim.watch("door.service.at"), "door.service.at.x"],
      [() => sim.unwatch("nobody.state"), "nobody"],
      [() => (sim.speed = 11), "speed"],
    ];
    for (const [call, name] of calls) expect(call).toThrow(name);
    expect(state()).toEqual(before);
  });
});

describe("series", () => {
  test("run from 0 to now, also for what is watched late", async () => {
    const sim = await load();
    sim.seek(1000 * MS);
    sim.seek(600 * MS);
    sim.watch("clock.state");
    sim.watch("cabinet.counter.beat.n");
    expect(sim.series).toEqual({
      "clock.state": { t: [0, 250 * MS, 500 * MS, 600 * MS], v: ["Tick", "Tock", "Tick", "Tick"] },
      "cabinet.counter.beat.n": { t: [0, 350 * MS, 600 * MS], v: [0, 1, 1] },
    });
    sim.unwatch("clock.state");
    expect(Object.keys(sim.series)).toEqual(["cabinet.counter.beat.n"]);
  });

  test("follow an actuator's lag between events", async () => {
    const sim = await load(
      temporaryModel(`message TORQUE { nm: float64 }
        actuator Motor { in cmd: data receives TORQUE { gain: 2  lag: 50ms } }
        system S { part motor: Motor }`),
    );
    sim.watch("motor.cmd.nm.output");
    sim.seek(1e9);
    sim.inject("motor", "cmd", "TORQUE", { nm: 1 });
    sim.seek(2e9);
    const { t, v } = sim.series["motor.cmd.nm.output"];
    expect(t.filter((time) => time > 1e9 && time <= 1.05e9)).toHaveLength(10);
    expect(t[1]).toBe(1e9);
    for (const [index, time] of t.entries()) {
      expect(v[index]).toBeCloseTo(2 * (1 - Math.exp(-Math.max(time - 1e9, 0) / 50e6)), 12);
    }
  });
});

describe("a long run", () => {
  test("keeps a bounded trace and thinned series, with their peaks, and makes older events again", async () => {
    const sim = await load(pageModel("busy"));
    sim.watch("source.level");
    sim.seek(MS);
    const early = sim.series;
    const earlyValues = [...early["source.level"].v];
    sim.seek(500 * MS);

    const { trace } = sim;
    expect(trace).toHaveLength(100_000);
    expect([trace[0].t, trace.at(-1).t]).toEqual([450 * MS + 1000, 500 * MS]);
    expect(sim.traceRange(7000, 8000).map((event) => event.payload?.n ?? event.to)).toEqual([7, "Odd", 8, "Even"]);

    const { t, v } = sim.series["source.level"];
    expect(t.length).toBeLessThanOrEqual(100_001);
    expect([t[0], t.at(-1), t[v.indexOf(50)], t[v.indexOf(-50)]]).toEqual([0, 500 * MS, 123457e3, 123458e3]);
    // The engine's memory has grown since, which would have emptied a view into it.
    expect(early["source.level"].v).toEqual(earlyValues);

    sim.seek(200 * MS);
    expect(sim.trace).toEqual(sim.traceRange(150 * MS + 1, 200 * MS));
  });
});

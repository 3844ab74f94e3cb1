// Many more random models than a browser has time for, with inputs given while back in time.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { temporaryModel } from "../support/archec.ts";
import { runNatively } from "../support/page.ts";
import { Random } from "../support/random.ts";
import { randomModel } from "../support/random-model.ts";
import { loadSimulator } from "../support/simulator.ts";

const seeds = Array.from({ length: 40 }, (_, index) => 100 + index);

test.each(seeds)("random model %i, poked and scrubbed, equals a native replay of its inputs", async (seed) => {
  const { source, parts } = randomModel(seed);
  const model = temporaryModel(source);
  const [{ api: sim }] = await loadSimulator(model, ["--for", "2s"]);
  const random = new Random(seed);
  sim.watch("p0.state");
  for (let move = 0; move < 30; move++) {
    if (move === 10) sim.watch("p1.x");
    if (random.chance(0.3)) sim.series;
    if (random.chance(0.4)) sim.step();
    else sim.stepBy(Math.round((random.next() - 0.35) * 5e8));
    if (random.chance(0.4)) sim.inject(random.pick(parts), "rx", "DATA", { n: move, v: random.next() });
  }
  sim.seek(sim.end);

  const inputs = `${model}.json`;
  writeFileSync(inputs, JSON.stringify(sim.inputs));
  const flags = ["--for", "2s", "--inputs", inputs];
  const native = runNatively(model, flags);
  expect(sim.now).toBe(sim.end);
  expect(native.events.length).toBeGreaterThan(200);
  expect(sim.trace).toEqual(native.events);
  expect(Object.fromEntries(Object.keys(native.final).map((name) => [name, sim.get(name)]))).toEqual(native.final);

  const [{ api: straight }] = await loadSimulator(model, flags);
  straight.watch("p0.state");
  straight.watch("p1.x");
  straight.seek(straight.end);
  expect(sim.series).toEqual(straight.series);
});

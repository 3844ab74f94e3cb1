// A sensor's noise in the page. tests/run/random_test.cpp has its distribution, and its streams.
import { expect, test } from "vitest";
import { temporaryModel } from "../support/archec.ts";
import { runNatively } from "../support/page.ts";
import { loadSimulator } from "../support/simulator.ts";

test("noise is the native run's, after scrubbing and after Reset", async () => {
  const model = temporaryModel(`message READ { x: float64 }
    sensor Probe {
      out tx: data sends READ { noise: 1 }
      fn main() \`\`\`arche loop { send tx READ; wait 500us } \`\`\`
    }
    system S { part probe: Probe }`);
  const readings = runNatively(model).events.map((event) => event.payload.x);
  expect(new Set(readings).size).toBe(20_001);
  const [{ api: sim }] = await loadSimulator(model);
  const expectReadings = (indices: number[]): void => {
    for (const index of indices) {
      sim.seek(index * 500_000);
      expect(sim.get("probe.tx.x")).toBe(readings[index]);
    }
  };
  expectReadings([20_000, 3, 17_001, 9000, 0, 9001]);
  sim.reset();
  expectReadings([0, 12_345, 20_000]);
  expect(sim.trace.map((event) => event.payload.x)).toEqual(readings);
});

// The UART example's three drivers. page/parity.test.ts holds the page to each of them.
import { expect, test } from "vitest";
import { archecOutput, archecPath, packageArchec } from "../support/archec.ts";

const DRIVERS = ["main", "python", "typescript"].map((name) => `examples/uart/${name}.arche`);

test.each([
  [1, 0.02],
  [2, 0.1],
  [3, 0.3],
])("all give one run, natively and in WebAssembly (seed %i, noise %f)", (seed, noise) => {
  const flags = ["--json", "--for", "5s", "--seed", `${seed}`, "--set", `up.noise=${noise}`];
  const runs = [archecPath, packageArchec].flatMap((program) =>
    DRIVERS.map((driver) => {
      const { events, final } = JSON.parse(archecOutput(["sim", driver, ...flags], { program }));
      return { events, final };
    }),
  );
  expect(runs[0].final["driver.retries"]).toBeGreaterThan(0);
  for (const run of runs) expect(run).toEqual(runs[0]);
});

test.each(DRIVERS)("%s passes its test plan", (driver) => {
  expect(archecOutput(["sim", driver, "--seeds", "1..5"])).toContain("15 of 15");
});

// How many steps a network takes, where a fault of the step control would multiply them and leave the result right.
import { expect, test } from "vitest";
import { archecOutput } from "../support/archec.ts";

const countsOf = (model, ...flags) => JSON.parse(archecOutput(["sim", model, "--quiet", "--json", ...flags])).solver;

test("steps stay level through the ring modulator's ringing, so few are rejected or need new factors", () => {
  const counts = countsOf("tests/network/ivp/ring-modulator.arche", "--set", "solver.tolerance=1e-3");
  expect(counts.rejections).toBeLessThan(counts.steps / 50);
  expect(counts.factorings).toBeLessThan(counts.steps / 5);
});

test("a ground's current, which is 0 but for the interpolation of the loops, shortens no steps, even beside a condition", () => {
  const periods = 10;
  const { steps } = countsOf("tests/models/solver/a_voltage_multiplier.arche", "--for", `${50 * periods}us`);
  expect(steps).toBeLessThan(1000 * periods);
});

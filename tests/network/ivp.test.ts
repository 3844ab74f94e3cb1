// Five stiff problems from the Test Set for IVP Solvers (F. Mazzia and C. Magherini, University of Bari).
// ivp/published.json has the values of y1, y2 and so on that the test set gives for the end of each.
import { expect, test } from "vitest";
import { relativeError } from "../../tools/dev/bench/accuracy.mjs";
import { archecOutput } from "../support/archec.ts";
import published from "./ivp/published.json";

/** With no tolerance, the default of 1e-6 serves. */
function error(problem, tolerance) {
  const setting = tolerance ? ["--set", `solver.tolerance=${tolerance}`] : [];
  const { final } = JSON.parse(
    archecOutput(["sim", `tests/network/ivp/${problem}.arche`, "--quiet", "--json", ...setting]),
  );
  const values = published[problem].map((_, index) => final[`problem.y${index + 1}`]);
  return relativeError(values, published[problem]);
}

// Each value counts against its own size, however small that is.
const allowed = 0.001;

test.each(["van-der-pol", "hires", "robertson", "transistor-amplifier"])(
  "%s meets its published values, and comes nearer as the tolerance falls",
  (problem) => {
    const [loose, usual, tight] = [1e-3, undefined, 1e-9].map((tolerance) => error(problem, tolerance));
    expect(usual).toBeLessThan(allowed);
    expect(usual).toBeLessThan(loose / 10);
    expect(tight).toBeLessThan(usual / 10);
  },
);

// A third tolerance would take too long in a build that is not optimised.
test("ring-modulator meets its published values, and comes nearer as the tolerance falls", () => {
  const [loose, usual] = [1e-4, undefined].map((tolerance) => error("ring-modulator", tolerance));
  expect(usual).toBeLessThan(allowed);
  expect(usual).toBeLessThan(loose / 10);
});

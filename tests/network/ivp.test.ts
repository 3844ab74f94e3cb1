// Five stiff problems from the Test Set for IVP Solvers (F. Mazzia and C. Magherini, University of Bari).
// ivp/published.json has the values of y1, y2 and so on that the test set gives for the end of each.
import { expect, test } from "vitest";
import { relativeError } from "../../tools/dev/bench/accuracy.mjs";
import { archecOutput } from "../support/archec.ts";
import published from "./ivp/published.json";

const usual = 1e-6;
// A value that is this near has nothing left to gain. Robertson's are, at any tolerance.
const exact = 1e-9;

/** Each value counts against its own size, however small that is. */
function errorAt(problem, tolerance) {
  const setting = tolerance === usual ? [] : ["--set", `solver.tolerance=${tolerance}`];
  const output = archecOutput(["sim", `tests/network/ivp/${problem}.arche`, "--quiet", "--json", ...setting]);
  const { final } = JSON.parse(output);
  const values = published[problem].map((_, index) => final[`problem.y${index + 1}`]);
  return relativeError(values, published[problem]);
}

test.each([
  ["van-der-pol", [1e-3, usual, 1e-9]],
  ["hires", [1e-3, usual, 1e-9]],
  ["robertson", [1e-3, usual, 1e-9]],
  ["transistor-amplifier", [1e-3, usual, 1e-9]],
  // A third tolerance would take too long in a build that is not optimised.
  ["ring-modulator", [1e-4, usual]],
])("%s meets its published values, and comes nearer as the tolerance falls", (problem, tolerances) => {
  let before = Number.POSITIVE_INFINITY;
  for (const tolerance of tolerances) {
    const error = errorAt(problem, tolerance);
    // The tolerance bounds each step, and their errors add up.
    expect(error, `at ${tolerance}`).toBeLessThan(100 * tolerance);
    expect(error, `at ${tolerance}`).toBeLessThan(Math.max(before / 3, exact));
    before = error;
  }
});

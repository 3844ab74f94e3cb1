// Solvers mean different things by one tolerance, so they are compared at the same error instead.
import { Failure } from "../setup/commands.mjs";

/** The default tolerance of both archec and OpenModelica is ten to the minus this. */
export const usualDigits = 6;
const fewestDigits = 3;
const mostDigits = 11;
const stride = 0.5;

/**
 * Ten to the minus `digits`, to one figure: 1e-4, 3e-5, 1e-5.
 * @param {number} digits
 */
export const toleranceOf = (digits) => (10 ** -digits).toExponential(0);

/**
 * The largest error among the values, each as a share of its own reference. A missing value gives NaN.
 * @param {number[]} values
 * @param {number[]} reference
 */
export function relativeError(values, reference) {
  return Math.max(...reference.map((exact, index) => Math.abs(Number(values[index]) / exact - 1)));
}

/**
 * The digits of the loosest tolerance that is accurate enough. The search goes outwards from the default, so that one
 * lucky result at a loose tolerance does not count.
 * @param {(digits: number) => Promise<number>} errorAt
 * @param {number} allowed
 */
export async function digitsNeeded(errorAt, allowed) {
  let digits = usualDigits;
  while (!((await errorAt(digits)) <= allowed)) {
    digits += stride;
    if (digits > mostDigits) throw new Failure(`no tolerance down to 1e-${mostDigits} gives an error of ${allowed}`);
  }
  if (digits > usualDigits) return digits;
  while (digits > fewestDigits && (await errorAt(digits - stride)) <= allowed) digits -= stride;
  return digits;
}

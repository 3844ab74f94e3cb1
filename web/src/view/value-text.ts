// A value as the views print it.

import type { Value } from "../types.ts";
import { formatDays, formatDuration, shortNumber } from "./index.ts";

/** Seventeen digits tell any two floats apart. */
export const DIGITS = { box: 5, elsewhere: 8, exact: 17 };

/** A float is rounded to `digits`. An integer keeps every digit wherever there is room: everywhere but in a box. */
export function valueText(value: Value, isDuration: boolean, digits: number, end = 0): string {
  if (isDuration && typeof value === "string" && /^-?\d+$/.test(value)) return formatDays(BigInt(value));
  if (typeof value !== "number") return `${value ?? ""}${isDuration && value !== "NaN" ? " ns" : ""}`;
  // Only a statistic has a fraction of a nanosecond, or digits past the first few that mean nothing.
  if (isDuration)
    return formatDuration(Number.isInteger(value) ? value : Math.round(Number(value.toPrecision(4))), end);
  const largestWhole = digits === DIGITS.box ? 1e9 - 1 : 2 ** 53;
  return Number.isInteger(value) && Math.abs(value) <= largestWhole ? String(value) : shortNumber(value, digits);
}

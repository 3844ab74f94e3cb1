// The numbers on a plot's axes.

import { decimal } from "../../../web/src/view/index.ts";

export type Range = [from: number, to: number];

const TIME_UNITS: [places: number, name: string][] = [
  [9, "s"],
  [6, "ms"],
  [3, "µs"],
];

/** The distances between ticks: 1, 2, 5, 10… */
export const ALL_STEPS = Array.from({ length: 61 }, (_, power) =>
  [1, 2, 5].map((step) => Number(`${step}e${power - 30}`)),
).flat();
export const WHOLE_STEPS = ALL_STEPS.filter((step) => step >= 1);

/** Every tick in one unit: the largest that the last tick fills. */
export function timeTicks(ticks: number[]): string[] {
  const [places, unit] = TIME_UNITS.find(([power]) => (ticks.at(-1) ?? 0) >= 10 ** power) ?? [0, "ns"];
  return ticks.map((tick) => (tick === 0 ? "0" : `${decimal(tick, places)} ${unit}`));
}

/** A little more than the values span, and never nothing. */
export function valueRange(low: number | null, high: number | null): Range {
  if (low === null || high === null) return [0, 1];
  const spread = high - low > Math.abs(high) * 1e-9 ? high - low : 0;
  const margin = spread * 0.1 || Math.abs(high) * 0.1 || 1;
  return [low - margin, high + margin];
}

/** `range` scaled about `about`, inside `whole`. Null once it covers the whole. */
export function zoomRange([from, to]: Range, factor: number, about: number, whole: Range): Range | null {
  const span = Math.max((to - from) / factor, 10);
  if (span >= whole[1] - whole[0]) return null;
  const start = Math.min(Math.max(about - ((about - from) / (to - from)) * span, whole[0]), whole[1] - span);
  return [Math.round(start), Math.round(start + span)];
}

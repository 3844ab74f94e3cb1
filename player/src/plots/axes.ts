// The ticks of a plot's axes. Each axis has at least two, and no two read the same.

import { DAY, decimal, formatDays, formatDuration, showsDays } from "../../../web/src/view/index.ts";
import { clip, textWidth } from "../layout/text.ts";

export type Range = [from: number, to: number];

export interface Axis {
  range: Range;
  ticks: number[];
  labels: string[];
}

export const FONT_SIZE = 10;
export const LABEL_HEIGHT = 12;
/** The room to the right of every plot, into which the last time may reach. */
export const RIGHT_MARGIN = 26;

/** A float that moves by less than this share of itself is level: the rest is rounding. */
const LEAST_SPREAD = 1e-13;
/** Near the smallest float, which has too few neighbours for an axis. */
const LEAST_MARGIN = 1e-320;

const TIME_UNITS: [places: number, name: string][] = [
  [9, "s"],
  [6, "ms"],
  [3, "µs"],
];

/** How far along `range` a value is, from 0 to 1. The whole span of the floats would overflow, so it is halved. */
export function shareOf(value: number, [from, to]: Range): number {
  return Number.isFinite(to - from) ? (value - from) / (to - from) : (value / 2 - from / 2) / (to / 2 - from / 2);
}

interface Spacing {
  /** The pixels that the range takes, and those wanted between ticks. */
  length: number;
  roomy: number;
  isWhole: boolean;
  /** Whether the ticks are times that show their days. */
  inDays: boolean;
  /** The pixels between ticks below which their labels would touch. */
  least(ticks: number[]): number;
}

/** `digit` times ten to the `power`. */
interface Step {
  digit: number;
  power: number;
}

/** 1, 2 or 5 times each power of ten from `top` down. */
function decimalSteps(top: number, powers: number): Step[] {
  return Array.from({ length: powers }, (_, down) => [5, 2, 1].map((digit) => ({ digit, power: top - down }))).flat();
}

/** Round numbers of days, then what divides a day, an hour, a minute and a second, down to a microsecond. */
const CLOCK_STEPS: Step[] = [
  ...decimalSteps(4, 5).map(({ digit, power }) => ({ digit: (digit * DAY) / 1e9, power: power + 9 })),
  ...[12, 6, 3, 2, 1].map((hours) => ({ digit: hours * 3600, power: 9 })),
  ...[60, 1].flatMap((unit) => [30, 15, 10, 5, 2, 1].map((count) => ({ digit: count * unit, power: 9 }))),
  ...decimalSteps(8, 6),
];
/** Each finer step makes more ticks to look at. */
const MOST_STEPS_TRIED = 15;

/** Multiples of a round step. Where a roomy step gives fewer than two, finer ones are tried. */
function roundTicks(range: Range, { length, roomy, isWhole, inDays, least }: Spacing): number[] {
  const [from, to] = range;
  const halfSpan = to / 2 - from / 2;
  const top = Math.ceil(Math.log10(halfSpan)) + 1;
  const steps = (inDays ? CLOCK_STEPS : decimalSteps(top, 5))
    .map((step) => ({ ...step, size: Number(`${step.digit}e${step.power}`) }))
    .filter(({ size }) => size >= (isWhole ? 1 : Number.MIN_VALUE))
    .map((step) => ({ ...step, pixels: (step.size / 2 / halfSpan) * length }));
  const first = steps.findLastIndex(({ pixels }) => pixels >= roomy);
  for (const { digit, power, size, pixels } of steps.slice(Math.max(first, 0)).slice(0, MOST_STEPS_TRIED)) {
    const all = new Set<number>();
    const start = BigInt(Math.floor(from / size));
    for (let index = 0; index <= length / pixels + 1; index++) {
      // Read from its digits, a tick is the float nearest to a round number, and prints as that number.
      const tick = Number(`${(start + BigInt(index)) * BigInt(digit)}e${power}`);
      if (tick >= from && tick <= to) all.add(tick);
    }
    const stride = Math.ceil(least([...all]) / pixels);
    const ticks = [...all].filter((_, index) => index % stride === 0);
    if (ticks.length >= 2) return ticks;
  }
  return range;
}

/** Every tick in one unit: the largest that the last tick fills. */
function timeLabels(ticks: number[]): string[] {
  const [places, unit] = TIME_UNITS.find(([power]) => (ticks.at(-1) ?? 0) >= 10 ** power) ?? [0, "ns"];
  return ticks.map((tick) => (tick === 0 ? "0" : `${decimal(tick, places)} ${unit}`));
}

/** Without the seconds, or the time of day, if they are 0 at every tick. */
function dayLabels(ticks: number[]): string[] {
  const labels = ticks.map((tick) => formatDays(tick));
  const allEndIn = (zeros: string): boolean => labels.every((label) => label.endsWith(zeros));
  if (allEndIn(" 00:00:00")) return ticks.map((tick) => (tick === 0 ? "0" : `${Math.round(tick / DAY)} d`));
  return allEndIn(":00") ? labels.map((label) => label.slice(0, -3)) : labels;
}

export function widest(labels: string[]): number {
  return Math.max(0, ...labels.map((label) => textWidth(label, FONT_SIZE)));
}

/** In a run that ends at `end`. */
export function timeAxis(range: Range, width: number, end = 0): Axis {
  const [from, to] = range;
  const inDays = showsDays(to, end);
  const labelsOf = inDays ? dayLabels : timeLabels;
  const spacing = { roomy: 64, isWhole: true, inDays, least: (at: number[]) => widest(labelsOf(at)) + 10 };
  let ticks = roundTicks(range, { ...spacing, length: width });
  // A label is centred on its tick, so a long one must stay clear of the panel's edge.
  const overhang = widest(labelsOf(ticks)) / 2 - RIGHT_MARGIN + 2;
  if (overhang > (1 - shareOf(ticks.at(-1) ?? to, range)) * width) {
    const length = Math.max(width - overhang - FONT_SIZE, width / 2);
    ticks = roundTicks([from, from + Math.floor(((to - from) * length) / width)], { ...spacing, length });
  }
  return { range, ticks, labels: labelsOf(ticks) };
}

/** With every digit, and all in one style: plain, unless an exponent is much shorter. */
function numberLabels(ticks: number[]): string[] {
  const plain = ticks.map(String);
  const scientific = ticks.map((tick) => (tick === 0 ? "0" : tick.toExponential().replace("e+", "e")));
  const longest = (labels: string[]): number => Math.max(...labels.map((label) => label.length));
  const isPlain = !plain.join().includes("e") && longest(plain) <= Math.max(longest(scientific) + 1, 7);
  return isPlain ? plain : scientific;
}

/** An axis a little longer than the values span, and never of no length. */
export function numberAxis(values: number[], height: number, isDuration: boolean): Axis {
  const low = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const high = values.reduce((a, b) => Math.max(a, b), values[0] ?? 1);
  const size = Math.max(-low, high);
  const isWhole = values.every(Number.isSafeInteger);
  const moves = high - low > (isWhole ? 0 : size * LEAST_SPREAD);
  const levelMargin = isWhole ? Math.max(size / 10, 1.2) : size / 10;
  const margin = Math.max(moves ? high / 10 - low / 10 : levelMargin, LEAST_MARGIN);
  const range: Range = [Math.max(low - margin, -Number.MAX_VALUE), Math.min(high + margin, Number.MAX_VALUE)];
  const roomy = Math.min(Math.max(height / 6, 20), 48);
  const inDays = isDuration && showsDays(size, 0);
  const least = (): number => LABEL_HEIGHT;
  const ticks = roundTicks(range, { length: height, roomy, isWhole: isWhole || isDuration, inDays, least });
  if (inDays) return { range, ticks, labels: dayLabels(ticks) };
  return { range, ticks, labels: isDuration ? ticks.map((tick) => formatDuration(tick)) : numberLabels(ticks) };
}

/** As many of the names as there is room for, at 0, 1, 2… */
export function nameAxis(known: string[], height: number): Axis {
  // A string, or a machine with regions, has only the names that it has had so far.
  const names = known.concat(["(none)", "(other)"].slice(known.length));
  const count = names.length;
  const stride = Math.min(Math.ceil((count * LABEL_HEIGHT) / Math.max(height + 2, 1)), count - 1);
  const ticks = Array.from({ length: Math.ceil(names.length / stride) }, (_, index) => index * stride);
  return { range: [-0.4, count - 0.6], ticks, labels: ticks.map((tick) => names[tick] || '""') };
}

/** Names cut to `width`: from the front if that keeps them apart, else from the back, else with their numbers. */
export function fitNames(names: string[], width: number): string[] {
  const reversed = (text: string): string => [...text].reverse().join("");
  const tail = (name: string, room: number): string => reversed(clip(reversed(name.slice(-200)), room, FONT_SIZE));
  const cuts = [names.map((name) => tail(name, width)), names.map((name) => clip(name, width, FONT_SIZE))];
  const numbered = (name: string, index: number): string => `${index + 1}:${tail(name, width - 2 * FONT_SIZE)}`;
  return cuts.find((cut) => new Set(cut).size === names.length) ?? names.map(numbered);
}

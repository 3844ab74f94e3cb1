// Whatever the values and the room, an axis has two labels or more, which differ, are true and do not touch.
import { expect, test } from "vitest";
import {
  type Axis,
  fitNames,
  LABEL_HEIGHT,
  nameAxis,
  numberAxis,
  RIGHT_MARGIN,
  shareOf,
  timeAxis,
  widest,
} from "../../player/src/plots/axes.ts";
import { DAY, parseDuration } from "../../web/src/view/index.ts";

function faultOf({ range, ticks, labels }: Axis, length: number, leastGap: number): string | null {
  const places = ticks.map((tick) => shareOf(tick, range) * length);
  if (labels.length < 2 || new Set(labels).size < labels.length) return "too few";
  if (!places.every((place) => place >= 0 && place <= length)) return "outside";
  return places.some((place, index) => place - places[index - 1] < leastGap - 0.5) ? "touching" : null;
}

const SIZES = [
  0,
  5e-324,
  1e-310,
  1e-300,
  3e-7,
  0.1,
  1,
  199.5,
  200,
  1e9,
  1e15,
  2 ** 53 - 9,
  2 ** 64,
  1e300,
  Number.MAX_VALUE,
];

test("value axes", () => {
  const faults = [];
  for (const base of SIZES.flatMap((size) => [size, -size])) {
    const spreads = [...SIZES, 3, 7, ...[1e-16, 2e-13, 1e-9, 0.37, 2].map((share) => Math.abs(base) * share)];
    for (const other of [-base, ...spreads.map((spread) => base + spread)].filter(Number.isFinite)) {
      for (const height of [46, 75, 700]) {
        const axis = numberAxis([base, other], height, false);
        const isTrue = axis.labels.every((label, index) => Number(label) === axis.ticks[index]);
        const holds = Math.min(base, other) >= axis.range[0] && Math.max(base, other) <= axis.range[1];
        const fault = faultOf(axis, height, LABEL_HEIGHT) ?? (isTrue && holds ? null : "false");
        if (fault) faults.push([fault, base, other, height, axis.labels.join()]);
      }
    }
  }
  expect(faults.slice(0, 5)).toEqual([]);
});

test("time axes", () => {
  const faults = [];
  for (const from of [0, 7, 999_990, 850e6, 3_599_999_999_991, 1e14 + 1]) {
    for (let span = 10; span < 1e15; span = Math.round(span * 1.37)) {
      for (const width of [200, 280, 1300]) {
        const axis = timeAxis([from, from + span], width);
        const isTrue = axis.labels.every((label, index) => parseDuration(label) === axis.ticks[index]);
        const right = shareOf(axis.ticks.at(-1), axis.range) * width + widest(axis.labels.slice(-1)) / 2;
        const fault =
          faultOf(axis, width, widest(axis.labels)) ??
          (isTrue && right <= width + RIGHT_MARGIN ? null : "false or cut");
        if (fault) faults.push([fault, from, span, width, axis.labels.join()]);
      }
    }
  }
  expect(faults.slice(0, 5)).toEqual([]);
});

test("time axes of a long run", () => {
  const end = 36_525 * DAY;
  const timeOf = (label: string): number => {
    const [, days, hours, minutes, seconds = "0"] = /^(\d+)d (\d\d):(\d\d)(?::(.*))?$/.exec(label) ?? [];
    if (days === undefined) return parseDuration(label);
    const parts = [`${days}d`, `${hours}h`, `${minutes}min`, `${seconds}s`];
    return Number(parts.reduce((sum, part) => sum + BigInt(parseDuration(part)), 0n));
  };
  const faults = [];
  for (const from of [0, DAY - 7, 2 ** 53 - 5e4, 365 * DAY, 30_000 * DAY + 1e9]) {
    for (let span = 1e5; from + span <= end; span = Math.round(span * 1.37)) {
      for (const width of [280, 1300]) {
        const axis = timeAxis([from, from + span], width, end);
        const isTrue = axis.labels.every((label, index) => timeOf(label) === axis.ticks[index]);
        const fault = faultOf(axis, width, widest(axis.labels)) ?? (isTrue ? null : "false");
        if (fault) faults.push([fault, from, span, width, axis.labels.join()]);
      }
    }
  }
  expect(faults.slice(0, 5)).toEqual([]);
  expect(timeAxis([0, 365 * DAY], 280, end).labels).toEqual(["0", "100 d", "200 d", "300 d"]);
  expect(timeAxis([200 * DAY, 200.6 * DAY], 280, end).labels).toEqual(["200d 00:00", "200d 06:00", "200d 12:00"]);
  expect(timeAxis([0, 3 * DAY], 200, 100 * DAY).labels).toEqual(["0", "100000 s", "200000 s"]);
});

test("axes of names", () => {
  for (const count of [0, 1, 2, 3, 4, 5, 14, 15, 1000]) {
    const names = Array.from({ length: count }, (_, index) => `${"x".repeat(30)}${index}${"y".repeat(30)}`);
    const axis = nameAxis(names, 46);
    const labels = fitNames(axis.labels, 100);
    expect([faultOf({ ...axis, labels }, 46, 10), widest(labels) <= 100], `${count} names`).toEqual([null, true]);
  }
});

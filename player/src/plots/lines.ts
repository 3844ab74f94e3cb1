// What one plot draws: the part of each of its values that is in view, against an axis that they share.

import type { PlotFrame } from "../../../web/src/view/index.ts";
import { groupBy } from "../layout/collections.ts";
import { type Axis, nameAxis, numberAxis, type Range, shareOf } from "./axes.ts";

/** A line goes straight from corner to corner, and breaks at a null. */
export type Corner = [t: number, value: number | null];

export interface Line {
  corners: Corner[];
  /** Whether the last corner is the newest point, and not the edge of the view. */
  endsInView: boolean;
}

export interface Drawing {
  lines: Line[];
  /** The names of the levels, if the axis has names and not numbers. */
  names: string[] | null;
  axis(height: number): Axis;
}

/** The values of each plot by its number, in the order in which the plots were made. */
export function groupsOf(plots: PlotFrame[]): Map<number, PlotFrame[]> {
  return new Map([...groupBy(plots, ({ group }) => group)].sort(([a], [b]) => a - b));
}

export function drawingOf(values: PlotFrame[], range: Range): Drawing {
  const lines = values.map((value) => lineOf(value, range));
  if (values.some(({ labels }) => labels === null)) {
    const levels = lines.flatMap(({ corners }) => corners.flatMap(([, value]) => value ?? []));
    const isDuration = values.some((value) => value.isDuration);
    return { lines, names: null, axis: (height) => numberAxis(levels, height, isDuration) };
  }
  // A name that two values have is one level.
  const levels = new Map<string, number>();
  values.forEach(({ labels }, index) => {
    const own = (labels ?? []).map((label) => levels.get(label) ?? levels.set(label, levels.size).size - 1);
    for (const corner of lines[index]?.corners ?? []) corner[1] = corner[1] === null ? null : (own[corner[1]] ?? null);
  });
  const names = [...levels.keys()];
  return { lines, names, axis: (height) => nameAxis(names, height) };
}

/** The line is cut at the view's edges, so it begins with the level that was held there. */
function lineOf({ t, v, stepped }: PlotFrame, [from, to]: Range): Line {
  const corners: Corner[] = [];
  t.forEach((start, index) => {
    const end = t[index + 1];
    const [value = null, next = null] = [v[index], v[index + 1]];
    const holds = stepped || value === null || next === null;
    const at = (time: number): Corner => {
      const share = shareOf(time, [start, end ?? start]);
      return [time, holds || value === next ? value : value * (1 - share) + next * share];
    };
    if (start >= from && start <= to) corners.push([start, value]);
    if (end === undefined || end <= from || start >= to) return;
    if (start < from) corners.push(at(from));
    if (stepped || end > to) corners.push(at(Math.min(end, to)));
  });
  return { corners, endsInView: (t.at(-1) ?? 0) <= to };
}

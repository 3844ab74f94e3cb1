// What a sweep's page carries, as tools/archec/sweeping/sweep_page.cpp writes it, and its rows.

import type { SweepResult, Tally } from "../../../web/package/types.ts";

export interface SweepData {
  /** The first and the last. */
  seeds: [string, string];
  axes: { name: string; texts: string[] }[];
  watched: { name: string; isDuration: boolean }[];
  /** The ordinary page of the first point. */
  page: string;
  /** What takes the place of its Program and its setup, for each point. */
  runs: [program: string, setup: string][];
  result: SweepResult;
}

/** One case at one point, or the plain run there. */
export interface Row extends Tally {
  point: number;
  /** Each axis's value, as it was written. */
  texts: string[];
  /** As `PLAN/ID`, or empty. */
  caseName: string;
}

export function rowsOf({ axes, result }: SweepData): Row[] {
  return result.points.flatMap((whole, point) => {
    let stride = result.points.length;
    const texts = axes.map((axis) => {
      stride /= axis.texts.length;
      return axis.texts[Math.floor(point / stride) % axis.texts.length] ?? "";
    });
    const cases = whole.cases?.map((each) => ({ ...each, caseName: `${each.plan}/${each.id}` }));
    return (cases ?? [{ ...whole, caseName: "" }]).map((each) => ({ ...each, point, texts }));
  });
}

export function labelOf({ axes }: SweepData, { texts, caseName }: Row, without = -1): string {
  const settings = axes.flatMap(({ name }, axis) => (axis === without ? [] : `${name} = ${texts[axis]}`));
  return [...settings, caseName.split("/")[1] ?? []].flat().join(", ");
}

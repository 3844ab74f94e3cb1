// Chains of cubic curves: making them, drawing them and walking along them.

import type { Point, Rect } from "./types.ts";

/** A point that a curve passes level with the flow, and whether it does so with (1) or against it. */
export interface Stop extends Point {
  heading: 1 | -1;
}

const TURN_REACH = 26;
const SAMPLES_PER_CURVE = 8;

export function curveThrough(stops: Stop[]): Point[] {
  const curve: Point[] = [];
  let before: Stop | undefined;
  for (const stop of stops) {
    if (before) {
      const ahead = (stop.x - before.x) * before.heading;
      const straight = before.heading === stop.heading && ahead >= 0;
      const reach = straight ? ahead / 2 : TURN_REACH;
      const turn = before.heading === stop.heading ? 0 : ahead;
      curve.push(
        { x: before.x + before.heading * (reach + Math.max(turn, 0)), y: before.y },
        { x: stop.x - stop.heading * (reach + Math.max(-turn, 0)), y: stop.y },
      );
    }
    curve.push({ x: stop.x, y: stop.y });
    before = stop;
  }
  return curve;
}

export function pathData(curve: Point[]): string {
  const letter = (index: number): string => (index === 0 ? "M" : index === 1 ? "C" : " ");
  return curve.map(({ x, y }, index) => `${letter(index)}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}

/** A triangle whose tip is the curve's end. */
export function arrowData(curve: Point[], setBack = 0, length = 8): string {
  const end = curve.at(-1);
  const before = curve.findLast((point) => point.x !== end?.x || point.y !== end.y);
  if (!end || !before) return "";
  const angle = Math.atan2(end.y - before.y, end.x - before.x);
  const corner = (back: number, across: number): string =>
    `${end.x - back * Math.cos(angle) - across * Math.sin(angle)} ` +
    `${end.y - back * Math.sin(angle) + across * Math.cos(angle)}`;
  const tail = setBack + length;
  return `M${corner(setBack, 0)}L${corner(tail, length / 2.2)}L${corner(tail, -length / 2.2)}Z`;
}

export function flatten(curve: Point[]): Point[] {
  const points = curve.slice(0, 1);
  for (let start = 0; start + 3 < curve.length; start += 3) {
    const [a, b, c, d] = curve.slice(start, start + 4) as [Point, Point, Point, Point];
    for (let sample = 1; sample <= SAMPLES_PER_CURVE; sample++) {
      const t = sample / SAMPLES_PER_CURVE;
      const u = 1 - t;
      const mix = (axis: "x" | "y"): number =>
        u * u * u * a[axis] + 3 * u * u * t * b[axis] + 3 * u * t * t * c[axis] + t * t * t * d[axis];
      points.push({ x: mix("x"), y: mix("y") });
    }
  }
  return points;
}

/** A function from a fraction of a polyline's length to the point there, kept `margin` from both ends. */
export function walker(points: Point[]): (fraction: number, margin?: number) => Point {
  let total = 0;
  const distances = points.map((point, index) => {
    const before = points[index - 1] ?? point;
    total += Math.hypot(point.x - before.x, point.y - before.y);
    return total;
  });
  return (fraction, margin = 0) => {
    const clear = Math.min(margin, total / 2);
    const wanted = Math.min(Math.max(fraction * total, clear), total - clear);
    const index = distances.findIndex((distance) => distance >= wanted);
    const to = points[index] ?? { x: 0, y: 0 };
    const from = points[index - 1] ?? to;
    const start = distances[index - 1] ?? 0;
    const share = (wanted - start) / ((distances[index] ?? 0) - start || 1);
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  };
}

export function boundsOf(points: Point[]): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

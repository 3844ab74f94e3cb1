// Lines of right angles and rectangles: tidying them, drawing them and walking along them.

import type { Direction, Point, Rect, Size } from "./types.ts";

const EPSILON = 0.01;

export function isNear(a: number, b: number): boolean {
  return Math.abs(a - b) < EPSILON;
}

/** A layout works in flow coordinates, with x along the flow. These three turn them to the screen's, and back. */
export function turnPoint({ x, y }: Point, direction: Direction): Point {
  return direction === "right" ? { x, y } : { x: y, y: x };
}

export function turnSize({ width, height }: Size, direction: Direction): Size {
  return direction === "right" ? { width, height } : { width: height, height: width };
}

export function turnRect(rect: Rect, direction: Direction): Rect {
  return { ...turnPoint(rect, direction), ...turnSize(rect, direction) };
}

export function moved<Item extends Point>(item: Item, by: Point): Item {
  return { ...item, x: item.x + by.x, y: item.y + by.y };
}

export function centreOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** Without the points at which the line goes straight on. */
export function corners(points: Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of points) {
    const [before, last] = [kept.at(-2), kept.at(-1)];
    if (last && isNear(last.x, point.x) && isNear(last.y, point.y)) continue;
    const inLine = (axis: "x" | "y"): boolean =>
      !!before && !!last && isNear(before[axis], last[axis]) && isNear(last[axis], point[axis]);
    if (inLine("x") || inLine("y")) kept.pop();
    kept.push(point);
  }
  return kept;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function distanceToPath(point: Point, points: Point[]): number {
  const toSegment = (from: Point, to: Point): number => {
    const along = (point.x - from.x) * (to.x - from.x) + (point.y - from.y) * (to.y - from.y);
    return distance(point, between(from, to, Math.min(Math.max(along / (distance(from, to) ** 2 || 1), 0), 1)));
  };
  return Math.min(...points.map((to, at) => toSegment(points[at - 1] ?? to, to)));
}

export function rectData({ x, y, width, height }: Rect): string {
  return `M${Math.round(x)} ${Math.round(y)}h${width}v${height}h${-width}z`;
}

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function pathData(points: Point[], cornerRadius = 0): string {
  const text = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const step = (point: Point, index: number): string => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${text(point)}`;
    if (!after || cornerRadius === 0) return `L${text(point)}`;
    const radius = Math.min(cornerRadius, distance(before, point) / 2, distance(point, after) / 2);
    const towards = (other: Point): string => text(between(point, other, radius / distance(point, other)));
    return `L${towards(before)}Q${text(point)} ${towards(after)}`;
  };
  return points.map(step).join("");
}

/** A triangle whose tip is the line's end. */
export function arrowData(points: Point[], setBack = 0, length = 8): string {
  const [before, end] = [points.at(-2), points.at(-1)];
  if (!end || !before) return "";
  const along = { x: Math.sign(end.x - before.x), y: Math.sign(end.y - before.y) };
  if (isNear(end.x, before.x)) along.x = 0;
  else along.y = 0;
  const corner = (back: number, across: number): Point => ({
    x: end.x - back * along.x - across * along.y,
    y: end.y - back * along.y + across * along.x,
  });
  const tail = setBack + length;
  return `${pathData([corner(setBack, 0), corner(tail, length / 2.2), corner(tail, -length / 2.2)])}Z`;
}

/** A function from a fraction of a line's length to the point there, kept `margin` from both ends. */
export function walker(points: Point[]): (fraction: number, margin?: number) => Point {
  let total = 0;
  const distances = points.map((point, index) => {
    total += distance(points[index - 1] ?? point, point);
    return total;
  });
  return (fraction, margin = 0) => {
    const clear = Math.min(margin, total / 2);
    const wanted = Math.min(Math.max(fraction * total, clear), total - clear);
    const index = distances.findIndex((reached) => reached >= wanted);
    const to = points[index] ?? { x: 0, y: 0 };
    const start = distances[index - 1] ?? 0;
    return between(points[index - 1] ?? to, to, (wanted - start) / ((distances[index] ?? 0) - start || 1));
  };
}

export function boundsOf(items: Iterable<Point & Partial<Size>>): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width = 0, height = 0 } of items) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

export function holds(outer: Rect, { x, y, width = 0, height = 0 }: Point & Partial<Size>): boolean {
  return x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;
}

// Arranges a level that is too large for columns: rows that turn at each end, so that a chain of
// parts stays a chain of neighbours. Its cost is linear.

import { type Arrangement, type Arranger, must, otherEnd, type Route, type Spacing } from "./arrangement.ts";
import { flowOrder } from "./order.ts";
import type { Segment } from "./segments.ts";
import type { Box, Port, Rect, Side, Size } from "./types.ts";

export function gridArranger(level: Box, segments: Segment[], sides: Map<Port, Side>, spacing: Spacing): Arranger {
  const order = flowOrder(level, segments);
  const columnCount = Math.ceil(Math.sqrt(order.length * 0.8));
  const cells = new Map(
    order.map((box, place) => {
      const row = Math.floor(place / columnCount);
      const step = place % columnCount;
      const turned = segments.length > 0 && row % 2 === 1;
      return [box, { row, column: turned ? columnCount - 1 - step : step }];
    }),
  );

  function sideFor(segment: Segment, port: Port): Side {
    const other = otherEnd(segment, port);
    if (other.box === level) return sides.get(other) ?? "start";
    const { column } = must(cells, port.box);
    const offset = must(cells, other.box).column - column;
    if (offset === 0) return column < columnCount / 2 ? "start" : "end";
    return offset < 0 ? "start" : "end";
  }

  function arrange(sizes: Map<Box, Size>): Arrangement {
    const widths: number[] = [];
    const heights: number[] = [];
    for (const [box, { row, column }] of cells) {
      const size = must(sizes, box);
      widths[column] = Math.max(widths[column] ?? 0, size.width);
      heights[row] = Math.max(heights[row] ?? 0, size.height);
    }
    const labelWidth = segments.reduce((widest, { label }) => Math.max(widest, label?.width ?? 0), 0);
    const gap = spacing.betweenColumns + labelWidth;
    const lefts = offsets(widths, gap);
    const tops = offsets(heights, spacing.betweenBoxes);
    const boxes = new Map<Box, Rect>();
    for (const [box, { row, column }] of cells) {
      boxes.set(box, { x: lefts[column] ?? 0, y: tops[row] ?? 0, ...must(sizes, box) });
    }
    return {
      width: (lefts.at(-1) ?? 0) - gap,
      height: (tops.at(-1) ?? 0) - spacing.betweenBoxes,
      boxes,
      routes: new Map<Segment, Route>(),
      gates: new Map(),
    };
  }

  return { sideFor, arrange };
}

/** Where each of `lengths` starts when they are laid end to end, and where the next would. */
function offsets(lengths: number[], gap: number): number[] {
  const starts = [0];
  for (const length of lengths) starts.push((starts.at(-1) ?? 0) + length + gap);
  return starts;
}

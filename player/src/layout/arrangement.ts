// One level of a layout, in flow coordinates: x runs along the flow and y across it.

import type { Segment } from "./segments.ts";
import type { Box, Point, Port, Rect, Side, Size } from "./types.ts";

export interface Route {
  /** From the segment's `from` to its `to`, without either. */
  through: Point[];
  label: Point | null;
}

export interface Arrangement extends Size {
  boxes: Map<Box, Rect>;
  routes: Map<Segment, Route>;
  /** Where across the flow each segment that ends on the level's own border would like to. */
  gates: Map<Segment, number>;
}

export interface Arranger {
  /** The side of its box by which a segment would best leave `port`, an end of it on a child. */
  sideFor(segment: Segment, port: Port): Side;
  arrange(sizes: Map<Box, Size>): Arrangement;
}

export interface Spacing {
  betweenColumns: number;
  betweenBoxes: number;
  betweenEdges: number;
}

/** Looks up what an earlier stage of the layout must have stored. */
export function must<Key, Item>(map: Map<Key, Item>, key: Key): Item {
  const item = map.get(key);
  if (item === undefined) throw new Error("the layout lost an element");
  return item;
}

export function otherEnd(segment: Segment, port: Port): Port {
  return segment.from === port ? segment.to : segment.from;
}

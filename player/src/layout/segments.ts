// Cuts each edge where it crosses a box, so that every level can be laid out alone.

import { addPort, type Box, type Edge, type Port, type Size } from "./types.ts";

/** The piece of an edge inside one box. Each end is a port of that box or of a child of it. */
export interface Segment {
  from: Port;
  to: Port;
  label: Size | null;
}

export interface Segments {
  ofEdge: Map<Edge, Segment[]>;
  inBox: Map<Box, Segment[]>;
}

const GATE_SPAN = 14;

export function cutEdges(edges: Edge[]): Segments {
  const segments: Segments = { ofEdge: new Map(), inBox: new Map() };
  for (const edge of edges) {
    const pieces = cutEdge(edge);
    segments.ofEdge.set(
      edge,
      pieces.map(([, segment]) => segment),
    );
    for (const [box, segment] of pieces) append(segments.inBox, box, segment);
  }
  return segments;
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

type Piece = [Box, Segment];

function cutEdge(edge: Edge): Piece[] {
  const level = commonBox(edge.from.box, edge.to.box);
  const leaving: Piece[] = [];
  const entering: Piece[] = [];
  let { from, to } = edge;
  while (from.box !== level && from.box.parent && from.box.parent !== level) {
    const gate = addPort(from.box.parent, "end", GATE_SPAN);
    leaving.push([gate.box, { from, to: gate, label: null }]);
    from = gate;
  }
  while (to.box !== level && to.box.parent && to.box.parent !== level) {
    const gate = addPort(to.box.parent, "start", GATE_SPAN);
    entering.unshift([gate.box, { from: gate, to, label: null }]);
    to = gate;
  }
  return [...leaving, [level, { from, to, label: edge.label }], ...entering];
}

/** The innermost box in which an edge between the two is laid out. */
export function commonBox(a: Box, b: Box): Box {
  if (a === b) return a.parent ?? a;
  const around = new Set<Box>();
  for (let box: Box | null = a; box; box = box.parent) around.add(box);
  let common = b;
  while (!around.has(common) && common.parent) common = common.parent;
  return common;
}

// Cuts each edge where it crosses a box, so that every level can be laid out alone.

import { append } from "./collections.ts";
import { addPort, type Box, type Edge, type Port, type Side, type Size } from "./types.ts";

/** The piece of an edge inside one box. Each end is a port of that box or of a child of it. */
export interface Segment {
  from: Port;
  to: Port;
  label: Size | null;
  /** The first of the edges that run along it. */
  edge: Edge;
}

export interface Segments {
  ofEdge: Map<Edge, Segment[]>;
  inBox: Map<Box, Segment[]>;
}

const GATE_SPAN = 14;

export function cutEdges(edges: Edge[]): Segments {
  const segments: Segments = { ofEdge: new Map(), inBox: new Map() };
  // The edges of one port leave its box's parent by one gate, or enter by one.
  const ways = { start: new Map<Port, Segment>(), end: new Map<Port, Segment>() };

  function wayOut(edge: Edge, first: Port, level: Box, side: Side): [pieces: Segment[], last: Port] {
    const pieces: Segment[] = [];
    let port = first;
    while (port.box !== level && port.box.parent && port.box.parent !== level) {
      let piece = ways[side].get(port);
      if (!piece) {
        const gate = addPort(port.box.parent, side, GATE_SPAN);
        piece = { ...(side === "end" ? { from: port, to: gate } : { from: gate, to: port }), label: null, edge };
        ways[side].set(port, piece);
        append(segments.inBox, gate.box, piece);
      }
      pieces.push(piece);
      port = otherEnd(piece, port);
    }
    return [pieces, port];
  }

  for (const edge of edges) {
    const level = commonParent(edge.from.box, edge.to.box);
    const [leaving, from] = wayOut(edge, edge.from, level, "end");
    const [entering, to] = wayOut(edge, edge.to, level, "start");
    const middle = { from, to, label: edge.label, edge };
    append(segments.inBox, level, middle);
    segments.ofEdge.set(edge, [...leaving, middle, ...entering.reverse()]);
  }
  return segments;
}

export function otherEnd(segment: Segment, port: Port): Port {
  return segment.from === port ? segment.to : segment.from;
}

/** The innermost box in which an edge between the two is laid out. */
export function commonParent<Node extends { parent: Node | null }>(a: Node, b: Node): Node {
  if (a === b) return a.parent ?? a;
  const around = new Set<Node>();
  for (let node: Node | null = a; node; node = node.parent) around.add(node);
  let common = b;
  while (!around.has(common) && common.parent) common = common.parent;
  return common;
}

// The graph of nested boxes that both diagrams lay out, and the result.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

export type Direction = "right" | "down";

/** The face of a box where the flow enters (left or top), or where it leaves. */
export type Side = "start" | "end";

export interface Port {
  box: Box;
  /** The side it takes when no edge decides. */
  prefers: Side;
  /** The room it needs along its side. */
  span: number;
  /** The room its label needs inwards from its side. */
  depth: number;
}

/** What a box needs, once each of its ports has a side. */
export interface Measure extends Size {
  /** The stretch at the top that neither ports at the sides nor children may use. */
  header: number;
  /** The same at the bottom, for a box without children. */
  footer: number;
}

export interface Box {
  parent: Box | null;
  children: Box[];
  ports: Port[];
  /** All edges meet it at the middle of a side, as at a junction or a choice. */
  point: boolean;
  /** The flow starts at it, as at an initial state. */
  leads: boolean;
  measure(start: Port[], end: Port[]): Measure;
}

export interface Edge {
  from: Port;
  to: Port;
  label: Size | null;
}

export interface PlacedPort extends Point {
  side: Side;
}

export interface PlacedEdge {
  /** A chain of cubic curves: a start, then two controls and an end for each. */
  curve: Point[];
  label: Point | null;
}

export interface Layout extends Size {
  direction: Direction;
  boxes: Map<Box, Rect>;
  ports: Map<Port, PlacedPort>;
  edges: Map<Edge, PlacedEdge>;
}

export function addBox(parent: Box | null, measure: Box["measure"], point = false): Box {
  const box: Box = { parent, children: [], ports: [], point, leads: false, measure };
  parent?.children.push(box);
  return box;
}

export function addPort(box: Box, prefers: Side, span: number, depth = 0): Port {
  const port: Port = { box, prefers, span, depth };
  box.ports.push(port);
  return port;
}

export function fixedSize(width: number, height: number): Box["measure"] {
  return () => ({ width, height, header: 0, footer: 0 });
}

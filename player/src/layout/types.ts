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
  /** It takes that side whatever its edges would like. */
  insists: boolean;
  /** The room it needs along its side. */
  span: number;
  /** The room its label needs inwards from its side. */
  depth: number;
}

/** What a box needs, once each of its ports has a side. */
export interface Measure extends Size {
  /** The stretch at the top that neither ports at the sides nor children may use. */
  header?: number;
  /** The same at the bottom, for a box without children. */
  footer?: number;
  /** For a shape with places of its own for all its ports: how far along its side each is. */
  offsets?: Map<Port, number>;
}

export interface Box {
  parent: Box | null;
  children: Box[];
  ports: Port[];
  /** The flow starts at it, as at an initial state. */
  leads: boolean;
  /** The room that it keeps from its neighbours in a column. */
  margin: number;
  measure(start: Port[], end: Port[]): Measure;
}

export interface Edge {
  from: Port;
  to: Port;
  label: Size | null;
  /** The least length of it that shows between two boxes. */
  room: number;
  /** It has no direction: all such edges that share a port are one conductor. */
  joins: boolean;
}

export interface PlacedPort extends Point {
  side: Side;
}

export interface PlacedEdge {
  /** Its ends and corners. Each stretch is level or upright. */
  points: Point[];
  label: Rect | null;
}

/** Where a wire branches. */
export interface Fork extends Point {
  edge: Edge;
}

export interface Layout extends Size {
  boxes: Map<Box, Rect>;
  ports: Map<Port, PlacedPort>;
  edges: Map<Edge, PlacedEdge>;
  forks: Fork[];
}

export function addBox(parent: Box | null, measure: Box["measure"], margin = 12): Box {
  const box: Box = { parent, children: [], ports: [], leads: false, margin, measure };
  parent?.children.push(box);
  return box;
}

export function addRoot(): Box {
  return addBox(null, () => ({ width: 0, height: 0 }));
}

export function addPort(box: Box, prefers: Side, span: number, depth = 0): Port {
  const port: Port = { box, prefers, insists: false, span, depth };
  box.ports.push(port);
  return port;
}

export function addFixedPort(box: Box, side: Side): Port {
  return Object.assign(addPort(box, side, 0), { insists: true });
}

export function opposite(side: Side): Side {
  return side === "start" ? "end" : "start";
}

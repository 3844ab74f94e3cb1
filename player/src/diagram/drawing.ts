// Turns a model's parts and wires into a laid-out drawing.

import type { Endpoint, ModelView, PortView, WireView } from "../../../web/src/view/index.ts";
import { must } from "../layout/arrangement.ts";
import { arrowData, boundsOf, pathData } from "../layout/curves.ts";
import { layOut } from "../layout/nested.ts";
import { append, commonBox } from "../layout/segments.ts";
import {
  addBox,
  addPort,
  type Box,
  type Direction,
  type Edge,
  fixedSize,
  type PlacedPort,
  type Point,
  type Port,
  type Rect,
  type Size,
} from "../layout/types.ts";
import { componentOf, partName } from "../shell/parts.ts";
import { type BoxContent, measureBox, portRoom } from "./box-shape.ts";

export interface DrawnPort extends PlacedPort {
  view: PortView;
}

export interface DrawnPart extends BoxContent {
  index: number;
  rect: Rect;
  ports: DrawnPort[];
}

export interface DrawnWire {
  kind: WireView["kind"];
  /** Null on a join, along which no message travels. */
  ends: [from: Endpoint, to: Endpoint] | null;
  curve: Point[];
  path: string;
  arrow: string;
  bounds: Rect;
  title: string;
}

export interface Drawing extends Size {
  direction: Direction;
  parts: DrawnPart[];
  wires: DrawnWire[];
  junctions: Point[];
}

interface PlannedWire extends Pick<DrawnWire, "kind" | "ends" | "title"> {
  edge: Edge;
}

const SPACING = { betweenColumns: 68, betweenBoxes: 26, betweenEdges: 14 };
const PORT_RADIUS = 4;

export function drawParts(model: ModelView, direction: Direction): Drawing {
  const root = addBox(null, fixedSize(0, 0));
  const parents = new Set(model.parts.map((part) => part.parent));
  const boxes: Box[] = [];
  const planned = model.parts.map((part, index) => {
    const name = part.name.slice(part.name.lastIndexOf(".") + 1);
    const content = { name, title: part.title, component: componentOf(model, index), composite: parents.has(index) };
    const box = addBox(boxes[part.parent] ?? root, (start, end) => measureBox(content, direction, start, end));
    boxes.push(box);
    const ports = content.component.ports.map((view) => {
      const { span, depth } = portRoom(view.name, direction);
      const beside = content.composite && direction === "down" ? 2 : 1;
      return { view, port: addPort(box, view.direction === "out" ? "end" : "start", span * beside, depth) };
    });
    return { ...content, index, box, ports };
  });
  const portAt = ([part, port]: Endpoint): Port => planned[part]?.ports[port]?.port as Port;
  const junctions: Box[] = [];
  const wires = planWires(model, portAt, junctions);

  const layout = layOut(
    root,
    wires.map((wire) => wire.edge),
    direction,
    SPACING,
  );
  return {
    width: layout.width,
    height: layout.height,
    direction,
    parts: planned.map(({ box, ports, ...part }) => ({
      ...part,
      rect: must(layout.boxes, box),
      ports: ports.map(({ view, port }) => ({ view, ...must(layout.ports, port) })),
    })),
    wires: wires.map(({ edge, ...wire }) => {
      const { curve } = must(layout.edges, edge);
      const pointed = wire.kind === "link" || wire.kind === "signal";
      const arrow = pointed ? arrowData(curve, PORT_RADIUS) : "";
      return { ...wire, curve, path: pathData(curve), arrow, bounds: boundsOf(curve) };
    }),
    junctions: junctions.map((box) => must(layout.boxes, box)),
  };
}

function planWires(model: ModelView, portAt: (end: Endpoint) => Port, junctions: Box[]): PlannedWire[] {
  const nameOf = ([part, port]: Endpoint): string =>
    `${partName(model, part)}.${componentOf(model, part).ports[port]?.name}`;
  const plan = ({ kind, from, to, detail }: WireView): PlannedWire => ({
    kind,
    ends: kind === "join" ? null : [from, to],
    title: `${nameOf(from)} ${kind === "join" ? "—" : "→"} ${nameOf(to)}${detail ? `\n${detail}` : ""}`,
    edge: { from: portAt(from), to: portAt(to), label: null },
  });
  const wires = model.wires.filter((wire) => wire.kind !== "join").map(plan);
  // A net that passes through a delegated port has a junction on each side of it.
  const joins = new Map<Box, WireView[]>();
  for (const wire of model.wires) {
    if (wire.kind === "join") append(joins, commonBox(portAt(wire.from).box, portAt(wire.to).box), wire);
  }
  const nets = [...joins].flatMap(([level, wires]) => findNets(wires, portAt).map((net) => ({ level, net })));
  for (const { level, net } of nets) {
    // A port that was first written on the left of `--` leads into the junction.
    const members = new Map<Port, boolean>();
    for (const { from, to } of net) {
      if (!members.has(portAt(from))) members.set(portAt(from), true);
      if (!members.has(portAt(to))) members.set(portAt(to), false);
    }
    if (members.size < 3) {
      wires.push(...net.map(plan));
      continue;
    }
    const junction = addBox(level, fixedSize(0, 0), true);
    junctions.push(junction);
    const title = net.map((wire) => plan(wire).title).join("\n");
    for (const [port, leads] of members) {
      const end = addPort(junction, "start", 0);
      const edge = leads ? { from: port, to: end, label: null } : { from: end, to: port, label: null };
      wires.push({ kind: "join", ends: null, title, edge });
    }
  }
  return wires;
}

/** Groups the joins that share ports. */
function findNets(joins: WireView[], portAt: (end: Endpoint) => Port): WireView[][] {
  const leaders = new Map<Port, Port>();
  const leaderOf = (start: Port): Port => {
    let port = start;
    for (let next = leaders.get(port); next; next = leaders.get(port)) port = next;
    if (port !== start) leaders.set(start, port);
    return port;
  };
  for (const { from, to } of joins) {
    const [a, b] = [leaderOf(portAt(from)), leaderOf(portAt(to))];
    if (a !== b) leaders.set(a, b);
  }
  const nets = new Map<Port, WireView[]>();
  for (const join of joins) append(nets, leaderOf(portAt(join.from)), join);
  return [...nets.values()];
}

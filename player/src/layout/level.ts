// Lays out the children of one box and the wires between them, in flow coordinates.

import { type Anchor, addAnchor, addPin, type Cell, channelOf, createCell, levelOf, type Net } from "./cells.ts";
import { connectedGroups, groupBy, most, must } from "./collections.ts";
import { boundsOf, moved } from "./geometry.ts";
import { gridArranger } from "./grid.ts";
import { layeredArranger } from "./layered.ts";
import { flowOrder, withJoinsForwards } from "./order.ts";
import { otherEnd, type Segment } from "./segments.ts";
import {
  addBox,
  addPort,
  type Box,
  type Fork,
  opposite,
  type PlacedEdge,
  type Port,
  type Rect,
  type Side,
  type Size,
} from "./types.ts";
import { Wiring } from "./wiring.ts";

/** A child, once its own children are laid out. */
export interface Shape extends Size {
  /** The stretch across the flow where ports may sit. */
  band: [low: number, high: number];
  /** Where the ports are that have a place already. */
  offsets: Map<Port, number>;
  /** Those of them that must stay there. */
  pinned(port: Port): boolean;
}

export interface Arrangement extends Size {
  boxes: Map<Box, Rect>;
  /** Where across the flow the children's ports are, and those of the level's own border that are wired inside. */
  ports: Map<Port, number>;
  /** The points are corners only, without the ends. */
  routes: Map<Segment, PlacedEdge>;
  forks: Fork[];
}

export interface Arranger {
  columns: Map<Box, number>;
  /** Gives the nets their passes, and the cells and anchors their places across the flow. */
  place(columns: Cell[][], nets: Net[], cells: Map<Box, Cell>): void;
}

/** Beyond these, one row of layers would be too long to read. */
const MAX_LAYERED_BOXES = 48;
const MAX_LAYERED_SEGMENTS = 160;
const MAX_UNRELATED_IN_A_COLUMN = 4;
const LABEL_MARGIN = 5;

export class Level {
  /** A label is a box of its own, which cuts its segment in two. */
  private readonly labels = new Map<Segment, { box: Box; halves: [Segment, Segment] }>();
  private readonly pieces: Segment[];
  private readonly arranger: Arranger;
  private readonly lastColumn: number;

  /** `sides` has the sides of the level's own ports, and gets those of its children's. */
  constructor(
    private readonly level: Box,
    private readonly segments: Segment[],
    private readonly sides: Map<Port, Side>,
  ) {
    this.pieces = segments.flatMap((segment) => this.cutAtLabel(segment));
    const { length } = level.children;
    const large = length > MAX_LAYERED_BOXES || segments.length > MAX_LAYERED_SEGMENTS;
    const flow = flowOrder(level, segments);
    if (large || (segments.length === 0 && length > MAX_UNRELATED_IN_A_COLUMN)) {
      const turns = segments.length > 0 && !segments.some(({ edge }) => edge.joins);
      this.arranger = gridArranger(this.withLabels(flow), turns);
    } else {
      const labels = new Set([...this.labels.values()].map(({ box }) => box));
      this.arranger = layeredArranger(this.withLabels(withJoinsForwards(flow, segments)), this.pieces, labels);
    }
    this.lastColumn = most(this.arranger.columns.values(), (column) => column) + 1;
    this.chooseSides();
  }

  private cutAtLabel(segment: Segment): Segment[] {
    const { label } = segment;
    if (!label) return [segment];
    const box = addBox(null, () => label, LABEL_MARGIN);
    const halves: [Segment, Segment] = [
      { ...segment, to: addPort(box, "start", 0) },
      { ...segment, from: addPort(box, "end", 0) },
    ];
    this.labels.set(segment, { box, halves });
    return halves;
  }

  /** Each label comes straight after the earlier end of its segment. */
  private withLabels(order: Box[]): Box[] {
    const places = new Map(order.map((box, place) => [box, place]));
    const placeOf = (port: Port): number =>
      places.get(port.box) ?? (this.sides.get(port) === "start" ? -1 : order.length - 1);
    const after = groupBy(this.labels, ([{ from, to }]) => Math.min(placeOf(from), placeOf(to)));
    const labelsAfter = (place: number): Box[] => (after.get(place) ?? []).map(([, { box }]) => box);
    return [...labelsAfter(-1), ...order.flatMap((box, place) => [box, ...labelsAfter(place)])];
  }

  private columnOf(port: Port): number {
    if (port.box !== this.level) return must(this.arranger.columns, port.box);
    return this.sides.get(port) === "start" ? 0 : this.lastColumn;
  }

  /** A port faces most of what it is wired to. Within one column, wires go round by the nearer edge of the level. */
  private chooseSides(): void {
    const votes = new Map<Port, number>();
    for (const piece of this.pieces.filter(({ from, to }) => from.box !== to.box)) {
      for (const port of [piece.from, piece.to]) {
        const own = this.columnOf(port);
        const vote = Math.sign(this.columnOf(otherEnd(piece, port)) - own || own - this.lastColumn / 2);
        votes.set(port, (votes.get(port) ?? 0) + vote);
      }
    }
    for (const port of this.level.children.flatMap((child) => child.ports)) {
      const vote = port.insists ? 0 : (votes.get(port) ?? 0);
      this.sides.set(port, vote === 0 ? port.prefers : vote > 0 ? "end" : "start");
    }
    for (const [{ from, to }, { halves }] of this.labels) {
      const side = this.columnOf(from) <= this.columnOf(to) ? "start" : "end";
      this.sides.set(halves[0].to, side).set(halves[1].from, opposite(side));
    }
  }

  arrange(shapes: Map<Box, Shape>): Arrangement {
    const columns = Array.from({ length: this.lastColumn + 1 }, (): Cell[] => []);
    const anchors = new Map<Port, Anchor>();
    const cells = new Map<Box, Cell>();
    const add = (box: Box, { width, height, band, offsets, pinned }: Shape): void => {
      const cell = { ...createCell(must(this.arranger.columns, box), width, height, box.margin), band };
      for (const port of box.ports) {
        anchors.set(port, addAnchor(cell, must(this.sides, port), offsets.get(port) ?? 0, port.span, !pinned(port)));
      }
      cells.set(box, cell);
      columns[cell.column]?.push(cell);
    };
    for (const [box, shape] of shapes) add(box, shape);
    for (const { box } of this.labels.values()) {
      const size = box.measure([], []);
      const offsets = new Map(box.ports.map((port) => [port, size.height / 2]));
      add(box, { ...size, band: [0, 0], offsets, pinned: () => true });
    }
    const wired = new Set(this.pieces.flatMap(({ from, to }) => [from, to]));
    for (const port of this.level.ports.filter((own) => wired.has(own))) {
      const cell = createCell(this.columnOf(port), 0, port.span, 0);
      anchors.set(port, addAnchor(cell, opposite(must(this.sides, port)), port.span / 2));
      columns[cell.column]?.push(cell);
    }

    const nets = findNets(this.pieces, anchors);
    const distinct = [...new Set(nets.values())];
    this.arranger.place(columns, distinct, cells);
    const wiring = new Wiring(columns, distinct);
    const routes = new Map(
      this.segments.map((segment): [Segment, PlacedEdge] => {
        const label = this.labels.get(segment);
        const points = (label?.halves ?? [segment]).flatMap((piece) =>
          wiring.between(must(nets, piece), must(anchors, piece.from), must(anchors, piece.to)),
        );
        return [segment, { points, label: label ? rectOf(must(cells, label.box)) : null }];
      }),
    );

    const { y: top, height } = boundsOf([...columns.flat(), ...[...routes.values()].flatMap(({ points }) => points)]);
    const up = { x: 0, y: -top };
    return {
      width: wiring.width,
      height,
      boxes: new Map([...shapes.keys()].map((box) => [box, moved(rectOf(must(cells, box)), up)])),
      ports: new Map([...anchors].map(([port, anchor]) => [port, levelOf(anchor) - top])),
      routes: new Map([...routes].map(([segment, route]) => [segment, movedEdge(route, up)])),
      forks: wiring.forks.map((fork) => moved(fork, up)),
    };
  }
}

export function movedEdge({ points, label }: PlacedEdge, by: { x: number; y: number }): PlacedEdge {
  return { points: points.map((point) => moved(point, by)), label: label && moved(label, by) };
}

function rectOf({ x, y, width, height }: Rect): Rect {
  return { x, y, width, height };
}

/**
 * Wires with a direction share a line only when they have one source or one target. Any more would show links that
 * do not exist.
 */
function findNets(pieces: Segment[], anchors: Map<Port, Anchor>): Map<Segment, Net> {
  const fans = [
    ...groupBy(
      pieces.filter(({ edge }) => !edge.joins),
      ({ from }) => from,
    ).values(),
  ];
  const groups = [
    ...connectedGroups(
      pieces.filter(({ edge }) => edge.joins),
      ({ from, to }) => [from, to],
    ),
    ...fans.filter((fan) => fan.length > 1),
    ...groupBy(fans.filter((fan) => fan.length === 1).flat(), ({ to }) => to).values(),
  ];
  const nets = new Map<Segment, Net>();
  for (const group of groups) {
    const { edge } = group.reduce((roomiest, piece) => (piece.edge.room > roomiest.edge.room ? piece : roomiest));
    const net: Net = { edge, pins: new Map(), trunks: new Map(), passes: [] };
    for (const anchor of new Set(group.flatMap(({ from, to }) => [must(anchors, from), must(anchors, to)]))) {
      net.pins.set(anchor, addPin(net, anchor, channelOf(anchor)));
    }
    for (const piece of group) nets.set(piece, net);
  }
  return nets;
}

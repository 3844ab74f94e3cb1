// Turns a model's parts and wires into a laid-out drawing.

import type { ModelView, WireView } from "../../../web/src/view/index.ts";
import { must } from "../layout/collections.ts";
import { arrowData, boundsOf, pathData } from "../layout/geometry.ts";
import { layOut } from "../layout/nested.ts";
import {
  addFixedPort,
  addRoot,
  type Box,
  type Direction,
  type Edge,
  type Point,
  type Port,
  type Rect,
  type Size,
} from "../layout/types.ts";
import { type Domain, domainsOf, inkOf } from "./domains.ts";
import { type DrawnPart, type Figure, Figures } from "./figures.ts";
import { GLYPHS } from "./glyphs.ts";
import { type PhysicalNet, readSchematic, type Schematic } from "./schematic.ts";
import { type Shown, type ShownPart, type ShownPort, show } from "./shown.ts";

export interface DrawnWire {
  kind: WireView["kind"];
  /** Null on a join, which may stand for several of the model's. */
  view: WireView | null;
  ink: string;
  points: Point[];
  path: string;
  arrow: string;
  bounds: Rect;
  title: string;
}

export interface Drawing extends Size {
  direction: Direction;
  domains: Map<string, Domain>;
  /** A ground is there once for each port that it holds. */
  parts: DrawnPart[];
  /** For each part of the model: itself, or the folded composite that hides it. */
  holders: DrawnPart[];
  wires: DrawnWire[];
  junctions: (Point & { ink: string })[];
}

type PlannedWire = Pick<DrawnWire, "kind" | "view" | "ink" | "title">;

/** A link is long enough for a dot to be seen on it. The leads of two symbols are most of the wire between them. */
const ROOM = { link: 52, delegation: 20, signal: 36, join: 30, leads: 12 };
const PORT_RADIUS = 4;
const CORNER_RADIUS = 6;

export function drawParts(model: ModelView, folded: ReadonlySet<number>, direction: Direction): Drawing {
  const shown = show(model, folded);
  const plan = new Plan(shown, direction, domainsOf(model));
  const layout = layOut(plan.root, [...plan.wires.keys()], direction);
  const parts = plan.figures.flatMap((figure) => figure.draw(layout));
  const byIndex = new Map(parts.toReversed().map((part) => [part.index, part]));
  return {
    width: layout.width,
    height: layout.height,
    direction,
    domains: plan.domains,
    parts,
    holders: shown.holders.map(({ index }) => must(byIndex, index)),
    wires: [...plan.wires].map(([edge, wire]) => {
      const { points } = must(layout.edges, edge);
      const arrow = wire.kind === "link" || wire.kind === "signal" ? arrowData(points, PORT_RADIUS) : "";
      return {
        ...wire,
        points,
        path: pathData(points, isSchematic(wire) ? 0 : CORNER_RADIUS),
        arrow,
        bounds: boundsOf(points),
      };
    }),
    junctions: layout.forks.flatMap(({ x, y, edge }) => {
      const wire = must(plan.wires, edge);
      return isSchematic(wire) ? [{ x, y, ink: wire.ink }] : [];
    }),
  };
}

/** Such a wire has sharp corners, and a dot where it branches. A message's way has round ones, which show that. */
function isSchematic({ ink }: PlannedWire): boolean {
  return ink !== "ink-data";
}

/** The boxes and edges to lay out. */
class Plan {
  readonly root = addRoot();
  readonly figures: Figure[] = [];
  readonly wires = new Map<Edge, PlannedWire>();
  private readonly boxes = new Map<ShownPart, Box>();
  private readonly schematic: Schematic;
  private readonly maker: Figures;

  constructor(
    shown: Shown,
    direction: Direction,
    readonly domains: Map<string, Domain>,
  ) {
    this.schematic = readSchematic(shown.parts, shown.wires);
    this.maker = new Figures(direction, this.schematic.sides);
    this.boxes.set(shown.system, this.root);
    const grounds = new Set(this.schematic.nets.map(({ ground }) => ground));
    for (const part of shown.parts) if (!grounds.has(part)) this.addPart(part);
    for (const net of this.schematic.nets) net.ground ? this.ground(net, net.ground) : this.join(net);
    for (const { view, title, from, to } of shown.wires.filter((wire) => wire.view.kind !== "join")) {
      const edge = { from: this.portOf(from), to: this.portOf(to), label: null, room: ROOM[view.kind], joins: false };
      this.wires.set(edge, { kind: view.kind, view, ink: inkOf(from.view, domains), title });
    }
  }

  private portOf(port: ShownPort): Port {
    return must(this.maker.ports, port);
  }

  private addPart(part: ShownPart): void {
    const { maker, schematic } = this;
    const parent = must(this.boxes, part.parent);
    const shunt = schematic.shunts.get(part);
    let figure: Figure;
    if (!part.glyph) figure = maker.box(part, parent);
    else if (shunt) figure = maker.shunt(part, part.glyph, shunt.live, shunt.ground, parent);
    else figure = maker.inline(part, part.glyph, parent);
    figure.box.leads = schematic.firsts.has(part);
    this.boxes.set(part, figure.box);
    this.figures.push(figure);
  }

  private isShuntPin(port: ShownPort): boolean {
    return this.schematic.shunts.has(port.owner) && port.owner.pins.includes(port);
  }

  /** Whether the net comes after this port of it. */
  private feeds(port: ShownPort, { level }: PhysicalNet): boolean {
    return (this.schematic.sides.get(port) === "end") === (port.owner !== level);
  }

  private ground(net: PhysicalNet, ground: ShownPart): void {
    for (const [count, member] of net.members.filter((port) => !this.isShuntPin(port)).entries()) {
      const feeds = this.feeds(member, net);
      // Everyone knows the electrical ground, so it needs no name.
      const named = count === 0 && ground.glyph !== GLYPHS.ground;
      const figure = this.maker.ground(ground, feeds ? "start" : "end", named, must(this.boxes, net.level));
      this.figures.push(figure);
      const ends = [[this.portOf(member)], [figure.port]];
      const [before = [], after = []] = feeds ? ends : ends.reverse();
      this.connect(net, before, after);
    }
  }

  /** The wire runs from what feeds the net, along the top of each of its shunts, to the rest. */
  private join(net: PhysicalNet): void {
    const inline = net.members.filter((port) => !this.isShuntPin(port));
    const portsThat = (feed: boolean): Port[] =>
      inline.filter((port) => this.feeds(port, net) === feed).map((port) => this.portOf(port));
    const shunts = net.members.filter((port) => this.isShuntPin(port));
    const last = portsThat(false);
    let before = portsThat(true);
    shunts.sort((a, b) => Number(this.feeds(b, net)) - Number(this.feeds(a, net)));
    for (const pin of shunts) {
      const box = must(this.boxes, pin.owner);
      if (before.length > 0) this.connect(net, before, [addFixedPort(box, "start")]);
      before = pin !== shunts.at(-1) || last.length > 0 ? [addFixedPort(box, "end")] : [];
    }
    this.connect(net, before, last);
  }

  /** By as few edges as hold them all together. */
  private connect({ members, title }: PhysicalNet, before: Port[], after: Port[]): void {
    const [first, ...others] = [...before, ...after];
    if (!first || !members[0]) return;
    const ink = inkOf(members[0].view, this.domains);
    for (const [place, other] of others.entries()) {
      const isBefore = place + 1 < before.length;
      const [from, to] = isBefore ? [other, after[0] ?? first] : [first, other];
      const room = from.span + to.span > 0 ? ROOM.join : ROOM.leads;
      this.wires.set({ from, to, label: null, room, joins: true }, { kind: "join", view: null, ink, title });
    }
  }
}

// Lays out nested boxes one level at a time: sides from the outside in, sizes from the inside out,
// then places from the outside in. It works in flow coordinates, and turns the result at the end.

import { type Arrangement, type Arranger, must, otherEnd, type Spacing } from "./arrangement.ts";
import { boundsOf, curveThrough, flatten, type Stop } from "./curves.ts";
import { gridArranger } from "./grid.ts";
import { layeredArranger } from "./layered.ts";
import { append, cutEdges, type Segment, type Segments } from "./segments.ts";
import { spread } from "./spread.ts";
import type { Box, Direction, Edge, Layout, PlacedEdge, PlacedPort, Point, Port, Rect, Side, Size } from "./types.ts";

/** Beyond these, dagre takes longer than a page may take to open. */
const MAX_LAYERED_BOXES = 48;
const MAX_LAYERED_SEGMENTS = 160;
const PADDING = 14;
const GATE_LEAD = 22;
const CORNER = 9;
const DETOUR = 12;
/** An edge meets a box straight for this long, so that its arrowhead sits on it. */
const STUB = 6;

interface Sized extends Size {
  /** The stretch across the flow where ports may sit. */
  band: [low: number, high: number];
  /** Where the children's arrangement starts. */
  inset: Point;
  inner: Arrangement | null;
}

export function layOut(root: Box, edges: Edge[], direction: Direction, spacing: Spacing): Layout {
  return new NestedLayout(cutEdges(edges), direction, spacing).run(root);
}

class NestedLayout {
  private readonly sides = new Map<Port, Side>();
  private readonly sized = new Map<Box, Sized>();
  private readonly rects = new Map<Box, Rect>();
  private readonly ports = new Map<Port, PlacedPort>();
  private readonly routes = new Map<Segment, { through: Point[]; label: Point | null; level: Box }>();
  private readonly outside = new Map<Port, Segment[]>();
  private readonly inside = new Map<Port, Segment[]>();

  constructor(
    private readonly segments: Segments,
    private readonly direction: Direction,
    private readonly spacing: Spacing,
  ) {
    for (const [level, list] of segments.inBox) {
      for (const segment of list) {
        for (const port of [segment.from, segment.to]) {
          append(port.box === level ? this.inside : this.outside, port, segment);
        }
      }
    }
  }

  run(root: Box): Layout {
    this.size(root);
    this.place(root, { x: 0, y: 0 });
    // Twice, because a port lines up with its peer, which may not have had a place the first time.
    for (let pass = 0; pass < 2; pass++) for (const box of this.rects.keys()) this.placePorts(box);
    const edges = new Map([...this.segments.ofEdge].map(([edge, pieces]) => [edge, this.route(pieces)]));
    return this.finish(must(this.rects, root), edges);
  }

  private turn({ width, height }: Size): Size {
    return this.direction === "right" ? { width, height } : { width: height, height: width };
  }

  private onSide(box: Box, side: Side): Port[] {
    return box.ports.filter((port) => this.sides.get(port) === side);
  }

  private size(box: Box): Sized {
    const [start, end] = [this.onSide(box, "start"), this.onSide(box, "end")];
    const measure = box.measure(start, end);
    const across = this.direction === "right";
    const own = this.turn(measure);
    const inner = box.children.length > 0 ? this.arrange(box) : null;
    const padding = box.parent ? PADDING : 0;
    const lead = (ports: Port[]): number =>
      ports.reduce((most, port) => Math.max(most, port.depth + (this.inside.has(port) ? GATE_LEAD : 0)), padding);
    // A composite's own text keeps clear of the edges that come in: above its children, or beside them.
    const reserved = across ? measure.header : inner && box.parent ? measure.width - padding / 2 : 0;
    const inset = { x: lead(start), y: padding + reserved };
    const low = (inner && !across ? inset.y : reserved) || CORNER;
    const high = (across && measure.footer) || CORNER;
    const portSpan = box.point ? 0 : low + Math.max(totalSpan(start), totalSpan(end)) + high;
    const needed = inner && { width: inset.x + inner.width + lead(end), height: inset.y + inner.height + padding };
    const width = Math.max(own.width, needed?.width ?? 0);
    const height = Math.max(own.height, needed?.height ?? 0, portSpan);
    if (needed) {
      inset.x += (width - needed.width) / 2;
      inset.y += (height - needed.height) / 2;
    }
    const sized: Sized = { width, height, band: [low, height - high], inset, inner };
    this.sized.set(box, sized);
    return sized;
  }

  private arrange(level: Box): Arrangement {
    const segments = this.segments.inBox.get(level) ?? [];
    for (const segment of segments) segment.label &&= this.turn(segment.label);
    const unrelated = segments.length === 0 && level.children.length > 4;
    const large = level.children.length > MAX_LAYERED_BOXES || segments.length > MAX_LAYERED_SEGMENTS;
    const arranger = (large || unrelated ? gridArranger : layeredArranger)(level, segments, this.sides, this.spacing);
    for (const child of level.children) {
      for (const port of child.ports) this.sides.set(port, this.chooseSide(port, arranger));
    }
    return arranger.arrange(new Map(level.children.map((child) => [child, this.size(child)])));
  }

  private chooseSide(port: Port, arranger: Arranger): Side {
    let votes = 0;
    for (const segment of this.outside.get(port) ?? []) {
      if (segment.from.box !== segment.to.box) votes += arranger.sideFor(segment, port) === "end" ? 1 : -1;
    }
    return votes === 0 ? port.prefers : votes > 0 ? "end" : "start";
  }

  private place(box: Box, corner: Point): void {
    const { width, height, inset, inner } = must(this.sized, box);
    this.rects.set(box, { x: corner.x, y: corner.y, width, height });
    if (!inner) return;
    const move = ({ x, y }: Point): Point => ({ x: corner.x + inset.x + x, y: corner.y + inset.y + y });
    for (const [child, rect] of inner.boxes) this.place(child, move(rect));
    for (const segment of this.segments.inBox.get(box) ?? []) {
      const { through = [], label = null } = inner.routes.get(segment) ?? {};
      this.routes.set(segment, { through: through.map(move), label: label && move(label), level: box });
    }
  }

  private placePorts(box: Box): void {
    const rect = must(this.rects, box);
    const [low, high] = must(this.sized, box).band;
    for (const side of ["start", "end"] as const) {
      const ports = this.onSide(box, side);
      const wishes = ports.map((port) => ({ at: this.wish(port) ?? rect.y + (low + high) / 2, span: port.span }));
      const places = box.point ? [] : spread(wishes, rect.y + low, rect.y + high);
      const x = side === "start" ? rect.x : rect.x + rect.width;
      for (const [index, port] of ports.entries()) {
        this.ports.set(port, { x, y: places[index] ?? rect.y + rect.height / 2, side });
      }
    }
  }

  /** Level with what its segments go to next, those inside the box before those outside. */
  private wish(port: Port): number | null {
    const segments = this.inside.get(port) ?? this.outside.get(port);
    if (!segments) return null;
    const levels = segments.map((segment) => {
      const { through } = must(this.routes, segment);
      const other = otherEnd(segment, port);
      const next = segment.from === port ? through[0] : through.at(-1);
      if (next) return next.y;
      const peer = must(this.rects, other.box);
      const own = must(this.rects, port.box);
      const leading = other.box === port.box.parent ? own : peer;
      return this.ports.get(other)?.y ?? leading.y + leading.height / 2;
    });
    return levels.reduce((sum, level) => sum + level, 0) / levels.length;
  }

  private route(pieces: Segment[]): PlacedEdge {
    const curve: Point[] = [];
    let label: Point | null = null;
    for (const segment of pieces) {
      const piece = curveThrough(this.stops(segment));
      curve.push(...piece.slice(curve.length > 0 ? 1 : 0));
      if (segment.label) label = must(this.routes, segment).label ?? middleOf(piece);
    }
    return { curve, label };
  }

  private stops(segment: Segment): Stop[] {
    const { through, level } = must(this.routes, segment);
    const [from, to] = [must(this.ports, segment.from), must(this.ports, segment.to)];
    const onward = to.x >= from.x ? 1 : -1;
    const leaving = this.leave(segment.from, level, through[0] ?? to);
    const arriving = this.leave(segment.to, level, segment.from.box === segment.to.box ? to : (through.at(-1) ?? from));
    return [
      ...leaving,
      ...through.map((point): Stop => ({ ...point, heading: onward })),
      ...arriving.reverse().map((stop): Stop => ({ ...stop, heading: stop.heading === 1 ? -1 : 1 })),
    ];
  }

  /** The stops by which a segment leaves a port: round the box, when its way lies behind it. */
  private leave(port: Port, level: Box, towards: Point): Stop[] {
    const { x, y, side } = must(this.ports, port);
    const heading = (side === "end") === (port.box !== level) ? 1 : -1;
    const rect = must(this.rects, port.box);
    if (port.box === level) return [{ x, y, heading }];
    const stub: Stop[] = [0, STUB].map((length) => ({ x: x + heading * length, y, heading }));
    if ((x - towards.x) * heading < Math.max(rect.width, 1)) return stub;
    const above = (y + towards.y) / 2 < rect.y + rect.height / 2;
    const lane = above ? rect.y - DETOUR : rect.y + rect.height + DETOUR;
    const back = heading === 1 ? -1 : 1;
    return [
      { x, y, heading },
      { x, y: lane, heading: back },
      { x: x + back * rect.width, y: lane, heading: back },
    ];
  }

  private finish(root: Rect, edges: Map<Edge, PlacedEdge>): Layout {
    const corners = [root, { x: root.x + root.width, y: root.y + root.height }];
    const bounds = boundsOf([...corners, ...[...edges.values()].flatMap(({ curve }) => curve)]);
    const show = ({ x, y }: Point): Point =>
      this.direction === "right" ? { x: x - bounds.x, y: y - bounds.y } : { x: y - bounds.y, y: x - bounds.x };
    return {
      ...this.turn(bounds),
      direction: this.direction,
      boxes: new Map([...this.rects].map(([box, rect]) => [box, { ...show(rect), ...this.turn(rect) }])),
      ports: new Map([...this.ports].map(([port, place]) => [port, { ...show(place), side: place.side }])),
      edges: new Map(
        [...edges].map(([edge, { curve, label }]) => [edge, { curve: curve.map(show), label: label && show(label) }]),
      ),
    };
  }
}

export function totalSpan(ports: Port[]): number {
  return ports.reduce((sum, port) => sum + port.span, 0);
}

function middleOf(curve: Point[]): Point | null {
  const points = flatten(curve);
  return points[points.length >> 1] ?? null;
}

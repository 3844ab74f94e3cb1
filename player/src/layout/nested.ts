// Lays out nested boxes one level at a time: sides from the outside in, sizes from the inside out,
// then places from the outside in. It works in flow coordinates, and turns the result at the end.

import { most, must, sum } from "./collections.ts";
import { corners, moved, turnPoint, turnRect, turnSize } from "./geometry.ts";
import { type Arrangement, Level, movedEdge, type Shape } from "./level.ts";
import { cutEdges, type Segment, type Segments } from "./segments.ts";
import type { Box, Direction, Edge, Layout, Measure, PlacedEdge, Point, Port, Side } from "./types.ts";

const PADDING = 14;
/** No port sits closer than this to a corner. */
const CORNER = 6;

interface Sized extends Shape {
  /** Where the children's arrangement starts. */
  inset: Point;
  inner: Arrangement | null;
}

export function layOut(root: Box, edges: Edge[], direction: Direction): Layout {
  return new NestedLayout(cutEdges(edges), direction).run(root);
}

export function totalSpan(ports: Port[]): number {
  return sum(ports, (port) => port.span);
}

class NestedLayout {
  private readonly sides = new Map<Port, Side>();
  private readonly sized = new Map<Box, Sized>();
  private readonly routes = new Map<Segment, PlacedEdge>();
  private readonly layout: Omit<Layout, "width" | "height"> = {
    boxes: new Map(),
    ports: new Map(),
    edges: new Map(),
    forks: [],
  };

  constructor(
    private readonly segments: Segments,
    private readonly direction: Direction,
  ) {}

  run(root: Box): Layout {
    const size = turnSize(this.size(root), this.direction);
    this.place(root, { x: 0, y: 0 });
    for (const [edge, pieces] of this.segments.ofEdge) this.layout.edges.set(edge, this.route(pieces));
    return { ...size, ...this.layout };
  }

  private size(box: Box): Sized {
    const onSide = (side: Side): Port[] => box.ports.filter((port) => this.sides.get(port) === side);
    const [start, end] = [onSide("start"), onSide("end")];
    const measure = box.measure(start, end);
    const sized =
      box.children.length > 0 ? this.sizeAround(box, measure, start, end) : this.sizeLeaf(measure, start, end);
    this.sized.set(box, sized);
    return sized;
  }

  private sizeLeaf(measure: Measure, start: Port[], end: Port[]): Sized {
    const { header = 0, footer = 0 } = this.direction === "right" ? measure : {};
    const { offsets } = measure;
    const [low, high] = [header || CORNER, footer || CORNER];
    const own = turnSize(measure, this.direction);
    const height = offsets ? own.height : Math.max(own.height, low + most([start, end], totalSpan) + high);
    return {
      width: own.width,
      height,
      band: [low, height - high],
      offsets: offsets ?? new Map(),
      pinned: () => offsets !== undefined,
      inset: { x: 0, y: 0 },
      inner: null,
    };
  }

  private sizeAround(box: Box, measure: Measure, start: Port[], end: Port[]): Sized {
    const segments = this.segments.inBox.get(box) ?? [];
    for (const segment of segments) segment.label &&= turnSize(segment.label, this.direction);
    const level = new Level(box, segments, this.sides);
    const inner = level.arrange(new Map(box.children.map((child) => [child, this.size(child)])));

    const padding = box.parent ? PADDING : 0;
    const { header = 0 } = measure;
    const lead = (ports: Port[]): number => most(ports, (port) => port.depth && port.depth + PADDING, padding);
    const inset = { x: lead(start), y: padding + header };
    let low = header || CORNER;
    if (this.direction === "down") {
      // The box's own text is where the flow comes in, so the wires and names of ports keep to the right of it.
      const passing = start.filter((port) => port.depth > 0 || inner.ports.has(port));
      low = passing.length > 0 ? measure.width : CORNER;
      inset.x = Math.max(inset.x, padding + header);
      inset.y = most(passing, (port) => low + port.span / 2 - (inner.ports.get(port) ?? Infinity), padding);
    }
    const own = turnSize(measure, this.direction);
    const width = Math.max(own.width, inset.x + inner.width + lead(end));
    let height = Math.max(own.height, inset.y + inner.height + padding);
    inset.x += (width - inset.x - inner.width - lead(end)) / 2;
    inset.y += (height - inset.y - inner.height - padding) / 2;

    // A port that is wired inside is level with its wire. The others come after those, and may slide.
    const offsets = new Map<Port, number>();
    for (const ports of [start, end]) {
      let edge = low;
      for (const port of ports.filter((one) => inner.ports.has(one))) {
        offsets.set(port, inset.y + must(inner.ports, port));
        edge = Math.max(edge, must(offsets, port) + port.span / 2);
      }
      for (const port of ports.filter((one) => !inner.ports.has(one))) {
        offsets.set(port, edge + port.span / 2);
        edge += port.span;
      }
      if (ports.length > 0) height = Math.max(height, edge + CORNER);
    }
    return {
      width,
      height,
      band: [low, height - CORNER],
      offsets,
      pinned: (port) => inner.ports.has(port),
      inset,
      inner,
    };
  }

  private place(box: Box, corner: Point): void {
    const { width, height, inset, inner } = must(this.sized, box);
    const { boxes, ports, forks } = this.layout;
    boxes.set(box, turnRect({ x: corner.x, y: corner.y, width, height }, this.direction));
    if (!inner) return;
    const origin = moved(corner, inset);
    for (const [child, rect] of inner.boxes) {
      this.place(child, moved(rect, origin));
      for (const port of child.ports) {
        const side = must(this.sides, port);
        const at = { x: rect.x + (side === "end" ? rect.width : 0), y: must(inner.ports, port) };
        ports.set(port, { ...turnPoint(moved(at, origin), this.direction), side });
      }
    }
    for (const [segment, route] of inner.routes) this.routes.set(segment, movedEdge(route, origin));
    for (const fork of inner.forks) forks.push({ ...fork, ...turnPoint(moved(fork, origin), this.direction) });
  }

  private route(pieces: Segment[]): PlacedEdge {
    const placeOf = (port: Port): Point => {
      const { x, y } = must(this.layout.ports, port);
      return { x, y };
    };
    const points = pieces.flatMap((segment) => [
      placeOf(segment.from),
      ...must(this.routes, segment).points.map((point) => turnPoint(point, this.direction)),
      placeOf(segment.to),
    ]);
    const label = pieces.map((segment) => must(this.routes, segment).label).find((rect) => rect !== null);
    return { points: corners(points), label: label ? turnRect(label, this.direction) : null };
  }
}

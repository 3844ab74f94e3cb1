// Gives each part its box in the layout, and reads the part back once that is placed.

import type { PortView } from "../../../web/src/view/index.ts";
import { must } from "../layout/collections.ts";
import { turnSize } from "../layout/geometry.ts";
import {
  addBox,
  addFixedPort,
  addPort,
  type Box,
  type Direction,
  type Layout,
  opposite,
  type PlacedPort,
  type Port,
  type Rect,
  type Side,
  type Size,
} from "../layout/types.ts";
import { measureBox, portRoom } from "./box-shape.ts";
import { type Glyph, place } from "./glyphs.ts";
import type { ShownPart, ShownPort } from "./shown.ts";
import {
  type DrawnSymbol,
  inlineShape,
  labelSize,
  placeSymbol,
  type SymbolShape,
  shuntShape,
  type Terminal,
} from "./symbol-shape.ts";

export interface DrawnPort extends PlacedPort {
  view: PortView;
}

export interface DrawnPart extends Omit<ShownPart, "ports"> {
  rect: Rect;
  ports: DrawnPort[];
  /** Null for a box. */
  symbol: DrawnSymbol | null;
}

export interface Figure {
  box: Box;
  /** A shunt gives its ground too. */
  draw(layout: Layout): DrawnPart[];
}

const SYMBOL_MARGIN = 7;
const NO_LABEL: Size = { width: 0, height: 0 };

export class Figures {
  /** The port of the layout for each of the diagram's, less the pins of shunts and the ports of grounds. */
  readonly ports = new Map<ShownPort, Port>();

  constructor(
    private readonly direction: Direction,
    private readonly sides: Map<ShownPort, Side>,
  ) {}

  box(part: ShownPart, parent: Box): Figure {
    const box = addBox(parent, (start, end) => measureBox(part, this.direction, start, end));
    for (const port of part.ports) this.addPort(box, port);
    return { box, draw: (layout) => [this.drawn(part, box, null, layout)] };
  }

  inline(part: ShownPart, glyph: Glyph, parent: Box): Figure {
    const { pins } = part;
    const others = part.ports.filter((port) => !pins.includes(port));
    // A sensor's signal, or a source's, takes the end that has no pin.
    const hasFreeEnd = pins.length === 1 && pins[0]?.view.kind === "physical" && !glyph.places;
    const guest = hasFreeEnd && others[0]?.view.kind !== "physical" ? others.shift() : undefined;
    const ends = guest ? [...pins, guest] : pins;
    const places = guest ? [...part.places, place("end", glyph.reach)] : part.places;
    const figure = this.symbol(parent, (terminalsOf) =>
      inlineShape(glyph, this.label(part), terminalsOf(ends), places, terminalsOf(others)),
    );
    for (const port of part.ports) this.addPort(figure.box, port);
    const [first, second] = ends.map((end) => must(this.ports, end));
    if (guest && first && second) Object.assign(second, { prefers: opposite(first.prefers), insists: true });
    return { box: figure.box, draw: (layout) => [this.drawn(part, figure.box, figure.shape(), layout)] };
  }

  /** The ports that the caller adds to its box are those of the wire that it hangs from. */
  shunt(part: ShownPart, glyph: Glyph, live: ShownPort, ground: ShownPart, parent: Box): Figure {
    const others = part.ports.filter((port) => !part.pins.includes(port));
    const groundGlyph = ground.glyph as Glyph;
    const { box, shape } = this.symbol(parent, (terminalsOf, ports) => {
      const wire = ports.slice(others.length).map((port): Terminal => ({ port, view: live.view, side: port.prefers }));
      const shunt = { wire, pin: live.view, hangsByFirstPin: live === part.pins[0], ground: groundGlyph };
      return shuntShape(glyph, this.label(part), shunt, terminalsOf(others));
    });
    for (const port of others) this.addPort(box, port);
    const draw = (layout: Layout): DrawnPart[] => {
      const drawn = this.drawn(part, box, shape(), layout);
      const label = { ...shape().foot, ...NO_LABEL };
      const foot = { ...shape(), glyph: groundGlyph, centre: shape().foot, leads: [], fork: null, label };
      const symbol = placeSymbol(foot, drawn.rect, this.direction);
      const { spread } = groundGlyph;
      const rect = { x: symbol.centre.x - spread * 0.7, y: symbol.centre.y, width: spread * 1.4, height: spread };
      return [drawn, { ...ground, rect, ports: [], symbol }];
    };
    return { box, draw };
  }

  /** One more copy of a ground, with its one port on `side`. */
  ground(part: ShownPart, side: Side, named: boolean, parent: Box): Figure & { port: Port } {
    const { box, shape } = this.symbol(parent, () => {
      const pin = { port, view: part.pins[0]?.view as PortView, side };
      return inlineShape(part.glyph as Glyph, named ? this.label(part) : NO_LABEL, [pin], part.places, []);
    });
    const port: Port = addFixedPort(box, side);
    return { box, port, draw: (layout) => [this.drawn(part, box, shape(), layout)] };
  }

  private label(part: ShownPart): Size {
    return turnSize(labelSize(part), this.direction);
  }

  private addPort(box: Box, shown: ShownPort): void {
    const { span, depth } = portRoom(shown, this.direction);
    const side = this.sides.get(shown);
    const port = addPort(box, side ?? (shown.view.direction === "out" ? "end" : "start"), span, depth);
    port.insists = side !== undefined;
    this.ports.set(shown, port);
  }

  /** A symbol's shape depends on the sides of its ports, which the layout chooses. */
  private symbol<Shape extends SymbolShape>(
    parent: Box,
    shapeFor: (terminalsOf: (ports: ShownPort[]) => Terminal[], all: Port[]) => Shape,
  ): { box: Box; shape(): Shape } {
    let shape: Shape;
    const measure: Box["measure"] = (start) => {
      const terminalOf = (shown: ShownPort): Terminal => {
        const port = must(this.ports, shown);
        return { port, view: shown.view, side: start.includes(port) ? "start" : "end" };
      };
      shape = shapeFor((ports) => ports.map(terminalOf), box.ports);
      return { ...turnSize(shape, this.direction), offsets: shape.offsets };
    };
    const box = addBox(parent, measure, SYMBOL_MARGIN);
    return { box, shape: () => shape };
  }

  private drawn(part: ShownPart, box: Box, shape: SymbolShape | null, layout: Layout): DrawnPart {
    const rect = must(layout.boxes, box);
    const ports = part.ports.flatMap((shown) => {
      const port = this.ports.get(shown);
      return port ? [{ view: shown.view, ...must(layout.ports, port) }] : [];
    });
    if (!shape) return { ...part, rect, ports, symbol: null };
    // A loose end would seem to touch the wires that pass it. A data port can still be sent to.
    const loose = part.ports.filter(({ view, wired }) => !wired && view.kind !== "data");
    const leads = shape.leads.filter((lead) => !loose.some(({ view }) => view === lead.view));
    return { ...part, rect, ports, symbol: placeSymbol({ ...shape, leads }, rect, this.direction) };
  }
}

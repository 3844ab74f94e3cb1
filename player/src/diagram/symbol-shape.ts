// The measurements of a symbol with its leads and its label, in flow coordinates until `placeSymbol` turns them.

import type { PortView } from "../../../web/src/view/index.ts";
import { most } from "../layout/collections.ts";
import { moved, turnPoint, turnRect } from "../layout/geometry.ts";
import { textWidth } from "../layout/text.ts";
import type { Direction, Point, Port, Rect, Side, Size } from "../layout/types.ts";
import { FOLD_ROOM } from "../shell/folding.ts";
import { stateWidth, valueNames } from "./box-shape.ts";
import type { Glyph, Place } from "./glyphs.ts";
import type { ShownPart } from "./shown.ts";

export const LABEL_NAME_SIZE = 12;
export const LABEL_SIZE = 10;
export const LABEL_LINE = 12;
const MAX_LABEL_WIDTH = 130;
const USUAL_VALUE = "-0.012345";
const LEAD = 10;
const LANE = 12;
const LABEL_GAP = 5;
const SHORTEST_BRANCH = 64;

/** A port of the layout, and what it stands for. */
export interface Terminal {
  port: Port;
  view: PortView;
  side: Side;
}

export interface SymbolShape extends Size {
  glyph: Glyph;
  centre: Point;
  /** Unit vectors: from its first pin to its second, and from its middle towards its stem. */
  along: Point;
  across: Point;
  leads: { points: Point[]; view: PortView }[];
  /** Where three of its leads meet. */
  fork: Point | null;
  label: Rect;
  offsets: Map<Port, number>;
}

export type DrawnSymbol = Omit<SymbolShape, "offsets" | "width" | "height">;

/** On the screen: its name, then its state and its values. */
export function labelSize({ name, component, inside }: ShownPart): Size {
  const values = valueNames(component).map((value) => `${value} ${USUAL_VALUE}`);
  const nameWidth = textWidth(name, LABEL_NAME_SIZE) + (inside > 0 ? 2 * FOLD_ROOM : 0);
  const width = most(values, (value) => textWidth(value, LABEL_SIZE), Math.max(nameWidth, stateWidth(component)));
  const lines = 1 + Number(component.machine !== null) + values.length;
  return { width: Math.min(width, MAX_LABEL_WIDTH), height: lines * LABEL_LINE + 2 };
}

function onSide(terminals: Terminal[], side: Side): Terminal[] {
  return terminals.filter((terminal) => terminal.side === side);
}

/** In line with the flow, under its label. `ends` are at `places`; `others` leave from below, in a lane each. */
export function inlineShape(
  glyph: Glyph,
  label: Size,
  ends: Terminal[],
  places: Place[],
  others: Terminal[],
): SymbolShape {
  const { reach, spread, stem = spread } = glyph;
  const width = Math.max(2 * (Math.max(reach, spread) + LEAD), label.width + 2 * LABEL_GAP);
  const centre = { x: width / 2, y: label.height + LABEL_GAP + spread };
  const offsets = new Map<Port, number>();
  const lead = ({ port, view, side }: Terminal, inner: Point[]): SymbolShape["leads"][number] => {
    const y = inner.at(-1)?.y ?? 0;
    offsets.set(port, y);
    return { view, points: [...inner, { x: side === "start" ? 0 : width, y }] };
  };
  const along = { x: ends[0]?.side === places[0]?.side ? 1 : -1, y: 0 };
  const leads = ends.map((end, index) => {
    const { x, y } = places[index] as Place;
    return lead(end, [moved(centre, { x: x * along.x, y })]);
  });
  // The outer stems turn off first, so that none crosses another.
  const [back, onward] = [onSide(others, "start"), onSide(others, "end")];
  for (const [place, other] of [...back, ...onward].entries()) {
    const x = centre.x + (place - (others.length - 1) / 2) * (LANE / 2);
    const lane = other.side === "start" ? place : others.length - 1 - place;
    leads.push(
      lead(
        other,
        [centre.y + stem, centre.y + spread + (lane + 1) * LANE].map((y) => ({ x, y })),
      ),
    );
  }
  return {
    width,
    height: centre.y + spread + Math.max(back.length, onward.length) * LANE + 2,
    glyph,
    centre,
    along,
    across: { x: 0, y: 1 },
    leads,
    fork: null,
    label: { x: centre.x - label.width / 2, y: 0, ...label },
    offsets,
  };
}

export interface Shunt {
  /** Where the wire that it hangs from comes in and goes on. */
  wire: Terminal[];
  pin: PortView;
  hangsByFirstPin: boolean;
  ground: Glyph;
}

/** Across the flow, from a wire down to `foot`, where its ground is. `others` leave it sideways. */
export function shuntShape(glyph: Glyph, label: Size, shunt: Shunt, others: Terminal[]): SymbolShape & { foot: Point } {
  const { reach, spread, stem = spread } = glyph;
  const [back, onward] = [onSide(others, "start"), onSide(others, "end")];
  const fan = (Math.max(back.length, onward.length) * LANE) / 2;
  const branch = Math.max(SHORTEST_BRANCH, label.height + 2 * LANE, 2 * (fan + LANE));
  // The label takes a side that no lead leaves by, or goes under the leads.
  const labelsBack = onward.length > 0 && back.length === 0;
  const labelsUnder = onward.length > 0 && back.length > 0;
  const bare = Math.max(spread, shunt.ground.spread) + 2 * LABEL_GAP;
  const labelled = Math.max(bare, spread + label.width + 2 * LABEL_GAP);
  const width = bare + labelled;
  const top = { x: labelsBack ? labelled : bare, y: LABEL_GAP };
  const centre = moved(top, { x: 0, y: branch / 2 });
  const labelTop = labelsUnder ? centre.y + fan : centre.y - label.height / 2;
  const foot = { x: top.x, y: Math.max(top.y + branch, labelTop + label.height + LANE) };
  const stemSide = onward.length === 0 && back.length > 0 ? -1 : 1;

  const offsets = new Map<Port, number>();
  const lead = ({ port, view, side }: Terminal, from: Point): SymbolShape["leads"][number] => {
    offsets.set(port, from.y);
    return { view, points: [from, { x: side === "start" ? 0 : width, y: from.y }] };
  };
  const sideways = (all: Terminal[], sign: number): SymbolShape["leads"] =>
    all.map((other, place) =>
      lead(
        other,
        moved(centre, { x: sign * (sign === stemSide ? stem : spread), y: (place - (all.length - 1) / 2) * LANE }),
      ),
    );
  return {
    width,
    height: foot.y + shunt.ground.spread + 2,
    glyph,
    centre,
    along: { x: 0, y: shunt.hangsByFirstPin ? 1 : -1 },
    across: { x: stemSide, y: 0 },
    leads: [
      { view: shunt.pin, points: [top, moved(centre, { x: 0, y: -reach })] },
      { view: shunt.pin, points: [moved(centre, { x: 0, y: reach }), foot] },
      ...shunt.wire.map((end) => lead(end, top)),
      ...sideways(back, -1),
      ...sideways(onward, 1),
    ],
    fork: shunt.wire.length === 2 ? top : null,
    label: {
      x: centre.x + (labelsBack ? -spread - LABEL_GAP - label.width : spread + LABEL_GAP),
      y: labelTop,
      ...label,
    },
    offsets,
    foot,
  };
}

/** On the screen, with its box at `corner`. */
export function placeSymbol(shape: DrawnSymbol, corner: Point, direction: Direction): DrawnSymbol {
  const place = (point: Point): Point => moved(turnPoint(point, direction), corner);
  return {
    glyph: shape.glyph,
    centre: place(shape.centre),
    along: turnPoint(shape.along, direction),
    across: turnPoint(shape.across, direction),
    leads: shape.leads.map(({ points, view }) => ({ points: points.map(place), view })),
    fork: shape.fork && place(shape.fork),
    label: moved(turnRect(shape.label, direction), corner),
  };
}

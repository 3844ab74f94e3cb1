// One level of a layout, in flow coordinates: x runs along the flow and y across it.
//
// Boxes stand in columns, with an empty channel before each. A wire runs level from a box to the channel beside it,
// and turns only in channels. To get past a column it has a place of its own there, a pass. So no wire can meet a box.

import { append } from "./collections.ts";
import type { Edge, Rect, Side } from "./types.ts";

/** A box, a label, a pass, or a port of the level's own border. */
export interface Cell extends Rect {
  column: number;
  /** The room that it keeps from its neighbours in the column. */
  margin: number;
  /** The stretch of its sides along which anchors may slide. */
  band: [low: number, high: number];
  anchors: Anchor[];
}

/** Where wires meet a cell. */
export interface Anchor {
  cell: Cell;
  side: Side;
  offset: number;
  span: number;
  slides: boolean;
}

/** Where one net enters a channel. */
export interface Pin {
  anchor: Anchor;
  /** The upright line that it runs to, counted across the channel. */
  track: number;
  /** Where a net with two tracks in the channel crosses from one to the other. */
  dogleg: number | null;
}

/** The wires that may run along each other, as they have a port in common. */
export interface Net {
  edge: Edge;
  /** Those at boxes and the border. */
  pins: Map<Anchor, Pin>;
  /** All its pins, by channel. */
  trunks: Map<number, Pin[]>;
  /** From its first channel to its last. */
  passes: { enters: Pin; leaves: Pin; from: number; to: number }[];
}

/** Two anchors that a net joins within one channel. */
export interface Link {
  a: Anchor;
  b: Anchor;
  net: Net;
  channel: number;
  /** No third pin shares the trunk. */
  alone: boolean;
}

export const PASS_MARGIN = 5;

export function createCell(column: number, width: number, height: number, margin: number): Cell {
  return { x: 0, y: 0, width, height, column, margin, band: [0, height], anchors: [] };
}

export function addAnchor(cell: Cell, side: Side, offset: number, span = 0, slides = false): Anchor {
  const anchor = { cell, side, offset, span, slides };
  cell.anchors.push(anchor);
  return anchor;
}

export function levelOf({ cell, offset }: Anchor): number {
  return cell.y + offset;
}

export function channelOf({ cell, side }: Anchor): number {
  return side === "start" ? cell.column : cell.column + 1;
}

export function addPin(net: Net, anchor: Anchor, channel: number): Pin {
  const pin = { anchor, track: 0, dogleg: null };
  append(net.trunks, channel, pin);
  return pin;
}

/** Takes the net from one channel to a later one, level with `cell`. */
export function addPass(net: Net, cell: Cell, from: number, to: number): void {
  const enters = addPin(net, addAnchor(cell, "start", 0), from);
  net.passes.push({ enters, leaves: addPin(net, addAnchor(cell, "end", 0), to), from, to });
}

export function channelsOf(net: Net): number[] {
  return [...net.trunks.keys()].sort((a, b) => a - b);
}

/** Enough of them to hold each trunk together: every pin has one, across the channel if it can. */
export function linksOf(net: Net): Link[] {
  return [...net.trunks].flatMap(([channel, pins]) => {
    const anchors = pins.map((pin) => pin.anchor);
    const first = anchors[0] as Anchor;
    const across = anchors.find(({ side }) => side !== first.side) ?? first;
    const alone = anchors.length === 2;
    return anchors.slice(1).map((b) => ({ a: b.side === first.side ? across : first, b, net, channel, alone }));
  });
}

// Gives columns and channels their places along the flow, and draws each wire through them.

import { type Anchor, type Cell, channelOf, levelOf, type Net, type Pin } from "./cells.ts";
import { forksOf, routeChannel } from "./channel.ts";
import { append, most, must } from "./collections.ts";
import type { Fork, Point } from "./types.ts";

const TRACK_PITCH = 9;
/** Between a column and the first track, for a wire with no arrowhead. */
const LEAST_LEAD = 6;

export class Wiring {
  readonly forks: Fork[] = [];
  readonly width: number;
  /** By channel. */
  private readonly firstTracks: number[] = [];

  /** The cells have their places across the flow. */
  constructor(columns: Cell[][], nets: Net[]) {
    const channels = new Map<number, { net: Net; pins: Pin[] }[]>();
    for (const net of nets) for (const [channel, pins] of net.trunks) append(channels, channel, { net, pins });
    const lanes = nets.flatMap(({ passes }) => passes.filter(({ from, to }) => to > from + 1));
    const laneLevels = [...new Set(lanes.map(({ enters }) => levelOf(enters.anchor)))];
    const wired = new Set(nets.flatMap((net) => [...net.pins.keys()]));
    let x = 0;
    for (const [index, column] of columns.entries()) {
      x += this.placeChannel(index, x, channels.get(index) ?? [], laneLevels);
      const width = most(column, (cell) => cell.width);
      for (const cell of column) {
        // A cell that is wired on one side only keeps close to that side.
        const sides = new Set(cell.anchors.filter((anchor) => wired.has(anchor)).map(({ side }) => side));
        cell.x = x + (width - cell.width) * (sides.size !== 1 ? 0.5 : Number(sides.has("end")));
      }
      x += width;
      // Boxes keep apart though no wire runs between them.
      const next = columns[index + 1] ?? [];
      if (width > 0 && !channels.has(index + 1) && next.some((cell) => cell.width > 0))
        x += 2 * most(next, (cell) => cell.margin);
    }
    this.width = x;
  }

  /** Gives its width. */
  private placeChannel(channel: number, x: number, nets: { net: Net; pins: Pin[] }[], lanes: number[]): number {
    const trunks = routeChannel(
      nets.map(({ pins }) => pins),
      lanes,
    );
    const tracks = most(trunks, ({ track }) => track + 1);
    const ending = nets.filter(({ pins }) => pins.some(({ anchor }) => anchor.cell.width > 0));
    const room = most(ending, ({ net }) => net.edge.room, nets.length > 0 ? 2 * LEAST_LEAD : 0);
    this.firstTracks[channel] = x + room / 2;
    const netsOf = new Map(nets.flatMap(({ net, pins }) => pins.map((pin) => [pin, net])));
    for (const trunk of trunks) {
      const { edge } = must(netsOf, trunk.pins[0] as Pin);
      for (const y of new Set(forksOf(trunk))) this.forks.push({ x: this.trackAt(channel, trunk.track), y, edge });
    }
    return room + Math.max(tracks - 1, 0) * TRACK_PITCH;
  }

  private trackAt(channel: number, track: number): number {
    return (this.firstTracks[channel] ?? 0) + track * TRACK_PITCH;
  }

  /** The corners of the wire between two anchors of a net. */
  between(net: Net, from: Anchor, to: Anchor): Point[] {
    if (channelOf(from) > channelOf(to)) return this.between(net, to, from).reverse();
    const points: Point[] = [];
    let [pin, channel] = [must(net.pins, from), channelOf(from)];
    for (const pass of net.passes) {
      if (pass.from < channel || pass.to > channelOf(to)) continue;
      points.push(...this.across(channel, pin, pass.enters));
      [pin, channel] = [pass.leaves, pass.to];
    }
    return [...points, ...this.across(channel, pin, must(net.pins, to))];
  }

  private across(channel: number, from: Pin, to: Pin): Point[] {
    const [start, end] = [from, to].map(({ track, anchor }) => ({
      x: this.trackAt(channel, track),
      y: levelOf(anchor),
    })) as [Point, Point];
    if (from.dogleg === null || from.track === to.track) return start.y === end.y ? [] : [start, end];
    return [start, { x: start.x, y: from.dogleg }, { x: end.x, y: from.dogleg }, end];
  }
}

// Orders the cells of each column so that few wires cross.

import type { Anchor, Cell, Link } from "./cells.ts";
import { groupBy, sum } from "./collections.ts";

/** A wire within one channel. Each end is a cell's number, how far down the cell it is, and its wall of the channel. */
interface Chord {
  ends: [End, End];
  net: number;
  weight: number;
  channel: number;
}
type End = [cell: number, depth: number, wall: 1 | -1];

interface Tangle {
  columns: number[][];
  chords: Chord[];
}

/** In comparisons of two chords. It is a count, so that a model looks the same everywhere. */
const EFFORT = 1_500_000;
const MAX_STARTS = 24;
const SWEEPS = 4;
/** A turn back along one wall is a little worse for each cell that it passes. */
const DETOUR_COST = 0.01;

/** Parts of one component pose the same problem, so it is solved once. */
const solved = new Map<string, number[][]>();

export function untangle(columns: Cell[][], links: Link[]): Cell[][] {
  const cells = columns.flat();
  const numbers = new Map(cells.map((cell, number) => [cell, number]));
  const nets = new Map(links.map(({ net }, number) => [net, number]));
  const endAt = (anchor: Anchor): End => [
    numbers.get(anchor.cell) ?? 0,
    isLoose(anchor) ? 0.5 : (anchor.offset + 1) / (anchor.cell.height + 2),
    anchor.side === "end" ? -1 : 1,
  ];
  const tangle: Tangle = {
    columns: columns.map((column) => column.map((cell) => numbers.get(cell) ?? 0)),
    chords: links.map(({ a, b, net, channel }) => ({
      ends: [endAt(a), endAt(b)],
      net: nets.get(net) ?? 0,
      weight: net.edge.joins ? 2 : 1,
      channel,
    })),
  };
  const key = JSON.stringify(tangle);
  const order = solved.get(key) ?? new Untangler(tangle).solve();
  solved.set(key, order);
  return order.map((column) => column.map((number) => cells[number] as Cell));
}

/** Whether it and the others on its side may come in any order. */
export function isLoose({ cell, side }: Anchor): boolean {
  return cell.anchors.every((anchor) => anchor.slides || anchor.side !== side);
}

class Untangler {
  private readonly columns: number[][];
  private readonly channels: Map<number, Chord[]>;
  private readonly places: number[] = [];
  private effort = 0;
  private seed = 1;

  constructor({ columns, chords }: Tangle) {
    this.columns = structuredClone(columns);
    this.channels = groupBy(chords, (chord) => chord.channel);
    for (const column of this.columns) this.number(column);
  }

  /** It starts from the order written, and takes another only if that is better. */
  solve(): number[][] {
    let best = { cost: Infinity, columns: this.columns };
    for (let start = 0; start < MAX_STARTS && best.cost >= 1 && this.effort < EFFORT; start++) {
      if (start > 0) for (const column of this.columns) this.shuffle(column);
      for (let sweep = 0; sweep < SWEEPS && best.cost >= 1; sweep++) {
        this.sweep((start + sweep) % 2 === 0);
        this.swapNeighbours();
        const cost = sum([...this.channels.keys()], (channel) => this.cost(channel));
        if (cost < best.cost - 0.5) best = { cost, columns: structuredClone(this.columns) };
      }
    }
    return best.columns;
  }

  private number(column: number[]): void {
    for (const [place, cell] of column.entries()) this.places[cell] = place;
  }

  private shuffle(column: number[]): void {
    const keys = new Map(column.map((cell) => [cell, this.random()]));
    this.number(column.sort((a, b) => (keys.get(a) ?? 0) - (keys.get(b) ?? 0)));
  }

  private random(): number {
    this.seed = (this.seed * 48271) % 2147483647;
    return this.seed;
  }

  private height([cell, depth]: End): number {
    return (this.places[cell] ?? 0) + depth;
  }

  /** Sorts each column by the mean place of its neighbours in the one before. A cell with none stays where it is. */
  private sweep(forwards: boolean): void {
    const indices = [...this.columns.keys()];
    for (const index of forwards ? indices : indices.reverse()) {
      const column = this.columns[index] ?? [];
      const across = (this.channels.get(forwards ? index : index + 1) ?? []).flatMap(({ ends: [a, b] }) => {
        if (a[2] === b[2]) return [];
        const [own, other] = (a[2] === 1) === forwards ? [a, b] : [b, a];
        return [{ cell: own[0], height: this.height(other) }];
      });
      const neighbours = groupBy(across, ({ cell }) => cell);
      const means = new Map([...neighbours].map(([cell, all]) => [cell, sum(all, (one) => one.height) / all.length]));
      const sorted = column
        .filter((cell) => means.has(cell))
        .sort((a, b) => (means.get(b) ?? 0) - (means.get(a) ?? 0) || column.indexOf(b) - column.indexOf(a));
      for (const [place, cell] of column.entries()) if (means.has(cell)) column[place] = sorted.pop() ?? cell;
      this.number(column);
    }
  }

  private swapNeighbours(): void {
    for (let improved = true; improved; ) {
      improved = false;
      for (const [index, column] of this.columns.entries()) {
        const around = (): number => this.cost(index) + this.cost(index + 1);
        let cost = column.length > 1 && this.effort < EFFORT ? around() : 0;
        for (let place = 1; place < column.length && cost > 0 && this.effort < EFFORT; place++) {
          const swap = (): void => {
            column.splice(place - 1, 2, column[place] ?? 0, column[place - 1] ?? 0);
            this.number(column);
          };
          swap();
          const swapped = around();
          if (swapped < cost - 1e-6) [cost, improved] = [swapped, true];
          else swap();
        }
      }
    }
  }

  /** Going up one wall and down the other, two chords cross when their ends take turns. */
  private cost(channel: number): number {
    const spans = (this.channels.get(channel) ?? []).map(({ ends, net, weight }) => {
      const [a, b] = [this.height(ends[0]) * ends[0][2], this.height(ends[1]) * ends[1][2]];
      return { low: Math.min(a, b), high: Math.max(a, b), net, weight };
    });
    let cost = 0;
    for (const a of spans) {
      if (a.low * a.high > 0) cost += DETOUR_COST * (a.high - a.low);
      for (const b of spans) {
        if (a.low < b.low && b.low < a.high && a.high < b.high && a.net !== b.net) cost += a.weight * b.weight;
      }
    }
    this.effort += spans.length * (spans.length + 8);
    return cost;
  }
}

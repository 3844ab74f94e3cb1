// Gives cells and anchors their places across the flow, so that many wires need no bend.

import { type Anchor, type Cell, type Link, levelOf } from "./cells.ts";
import { append, groupBy, most, sum } from "./collections.ts";
import { isNear } from "./geometry.ts";
import { isLoose } from "./untangle.ts";

/** How much taller than its fullest column a level may grow for the sake of straight wires. */
const GROWTH = 1.25;
const SPARE_HEIGHT = 70;
const SETTLING_ROUNDS = 3;

function pitch(upper: Cell, lower: Cell): number {
  return upper.height + upper.margin + lower.margin;
}

/** Stacks each column from the top, in its order. */
export function stack(columns: Cell[][]): void {
  for (const column of columns) {
    for (const [place, cell] of column.entries()) {
      const above = column[place - 1];
      cell.y = above ? above.y + pitch(above, cell) : 0;
    }
  }
}

function partners(links: Link[]): Map<Anchor, Anchor[]> {
  const found = new Map<Anchor, Anchor[]>();
  for (const { a, b } of links) {
    append(found, a, b);
    append(found, b, a);
  }
  return found;
}

function sidesOf(cell: Cell): Anchor[][] {
  return [...groupBy(cell.anchors, (anchor) => anchor.side).values()];
}

/** Puts the anchors that have no order of their own in that of their partners, about the middle of their side. */
export function orderAnchors(cells: Cell[], links: Link[]): void {
  const partnersOf = partners(links);
  for (const cell of cells) {
    for (const anchors of sidesOf(cell).filter(([first]) => first && isLoose(first))) {
      const wishes = anchors.map((anchor) => {
        const others = partnersOf.get(anchor) ?? [];
        // Partners across the channel go in their own order. Those along this wall nest round the corners.
        const wishFor = (other: Anchor): number =>
          other.side !== anchor.side ? levelOf(other) : (other.cell.y < cell.y ? -1e7 : 1e7) - levelOf(other);
        return { anchor, wish: others.length > 0 ? sum(others, wishFor) / others.length : 1e6 };
      });
      let edge = (cell.band[0] + cell.band[1] - sum(anchors, (anchor) => anchor.span)) / 2;
      for (const { anchor } of wishes.sort((a, b) => a.wish - b.wish)) {
        anchor.offset = edge + anchor.span / 2;
        edge += anchor.span;
      }
    }
  }
}

/** Slides each anchor level with a partner, where its neighbours leave it the room. */
export function slideAnchors(cells: Cell[], links: Link[]): void {
  const partnersOf = partners(links.filter(({ a, b }) => a.side !== b.side));
  for (const cell of cells) {
    for (const anchors of sidesOf(cell)) {
      const places = [...anchors.sort((a, b) => a.offset - b.offset).keys()];
      for (const place of [...places, ...places.toReversed()]) {
        const [above, anchor, below] = [anchors[place - 1], anchors[place], anchors[place + 1]];
        if (!anchor?.slides) continue;
        const wishes = (partnersOf.get(anchor) ?? []).map((other) => levelOf(other) - cell.y);
        if (wishes.some((wish) => isNear(wish, anchor.offset))) continue;
        const low = Math.max(above ? above.offset + above.span / 2 : 0, cell.band[0]) + anchor.span / 2;
        const high = Math.min(below ? below.offset - below.span / 2 : Infinity, cell.band[1]) - anchor.span / 2;
        anchor.offset = wishes.find((wish) => wish >= low && wish <= high) ?? anchor.offset;
      }
    }
  }
}

/** A circuit's main line matters most, then a wire that would bend at every column that it passes. */
function importance({ a, b, net, alone }: Link): number {
  const passes = [a, b].filter(({ cell }) => cell.height === 0).length;
  const through = [a, b].filter(({ cell }) => cell.anchors.some(({ side }) => side !== cell.anchors[0]?.side)).length;
  return (net.edge.joins ? 16 : 0) + (passes === 2 ? 8 : 0) + (alone ? 4 : 0) + through - (passes === 1 ? 3 : 0);
}

/** The columns are stacked already. */
export function straighten(columns: Cell[][], links: Link[]): void {
  const frame = new Frame(columns);
  const limit = frame.height() * GROWTH + SPARE_HEIGHT;
  const ranked = links.filter(({ a, b }) => a.side !== b.side).map((link) => ({ link, rank: importance(link) }));
  for (const { link } of ranked.sort((a, b) => b.rank - a.rank))
    frame.tie(link, link.net.edge.joins ? 2 * limit : limit);
  frame.settle(links);
}

/** Cells that keep their order in their columns, some of them tied level with each other. */
class Frame {
  private readonly cells: Cell[];
  private readonly above = new Map<Cell, Cell>();
  private readonly below = new Map<Cell, Cell>();
  private readonly ties = new Map<Cell, { other: Cell; lower: number }[]>();

  constructor(columns: Cell[][]) {
    this.cells = columns.flat();
    for (const column of columns) {
      for (const [place, cell] of column.entries()) {
        const next = column[place + 1];
        if (!next) continue;
        this.below.set(cell, next);
        this.above.set(next, cell);
      }
    }
  }

  height(): number {
    return most(this.cells, (cell) => cell.y + cell.height);
  }

  /** Lowers the higher end to the other. It gives up if that would push the other down too, or pass `limit`. */
  tie({ a, b }: Link, limit: number): void {
    const [high, low] = levelOf(a) < levelOf(b) ? [a, b] : [b, a];
    const before = new Map<Cell, number>();
    const pushed: Cell[] = [];
    const lower = (cell: Cell, y: number): void => {
      if (y < cell.y || isNear(y, cell.y)) return;
      if (!before.has(cell)) before.set(cell, cell.y);
      cell.y = y;
      pushed.push(cell);
    };
    lower(high.cell, levelOf(low) - high.offset);
    for (const cell of pushed) {
      if (cell === low.cell || cell.y + cell.height > limit) {
        for (const [moved, y] of before) moved.y = y;
        return;
      }
      const next = this.below.get(cell);
      if (next) lower(next, cell.y + pitch(cell, next));
      for (const tie of this.ties.get(cell) ?? []) lower(tie.other, cell.y + tie.lower);
    }
    append(this.ties, a.cell, { other: b.cell, lower: a.offset - b.offset });
    append(this.ties, b.cell, { other: a.cell, lower: b.offset - a.offset });
  }

  /** Moves each group of tied cells towards what it is wired to, as far as its neighbours allow. */
  settle(links: Link[]): void {
    const groups = this.groups();
    const bottom = this.height();
    const partnersOf = partners(links);
    for (let round = 0; round < SETTLING_ROUNDS; round++) {
      for (const group of groups) {
        const pulls: number[] = [];
        let [up, down] = [-Infinity, Infinity];
        for (const cell of group) {
          const [above, below] = [this.above.get(cell), this.below.get(cell)];
          if (!above || !group.has(above)) up = Math.max(up, (above ? above.y + pitch(above, cell) : 0) - cell.y);
          if (!below || !group.has(below)) {
            down = Math.min(down, (below ? below.y - pitch(cell, below) : bottom - cell.height) - cell.y);
          }
          for (const anchor of cell.anchors) {
            for (const other of partnersOf.get(anchor) ?? []) {
              if (!group.has(other.cell)) pulls.push(levelOf(other) - levelOf(anchor));
            }
          }
        }
        const median = pulls.sort((a, b) => a - b)[(pulls.length - 1) >> 1] ?? 0;
        for (const cell of group) cell.y += Math.min(Math.max(median, up), down);
      }
    }
  }

  private groups(): Set<Cell>[] {
    const seen = new Set<Cell>();
    return this.cells.flatMap((first) => {
      if (seen.has(first)) return [];
      const group = new Set([first]);
      for (const cell of group) {
        seen.add(cell);
        for (const { other } of this.ties.get(cell) ?? []) group.add(other);
      }
      return [group];
    });
  }
}

// Arranges one level in columns that follow the flow.

import { addPass, type Cell, channelsOf, createCell, linksOf, type Net, PASS_MARGIN } from "./cells.ts";
import { groupBy, most, must, sum } from "./collections.ts";
import type { Arranger } from "./level.ts";
import type { Segment } from "./segments.ts";
import { orderAnchors, slideAnchors, stack, straighten } from "./straighten.ts";
import type { Box } from "./types.ts";
import { untangle } from "./untangle.ts";

type Pair = [first: Box, last: Box, weight: number];

/** A sensor belongs beside what it measures, however far its signal goes. */
const JOIN_WEIGHT = 4;

function pull(pairs: Pair[]): number {
  return sum(pairs, ([, , weight]) => weight);
}

/** `order` has the level's children and labels. Column 0 is for its border. */
export function layeredArranger(order: Box[], segments: Segment[], labels: Set<Box>): Arranger {
  const places = new Map(order.map((box, place) => [box, place]));
  const pairs = segments.flatMap(({ from, to, edge }): Pair[] => {
    const [a, b] = [places.get(from.box), places.get(to.box)];
    if (a === undefined || b === undefined || a === b) return [];
    const weight = edge.joins ? JOIN_WEIGHT : 1;
    return [a < b ? [from.box, to.box, weight] : [to.box, from.box, weight]];
  });
  const [before, after] = [groupBy(pairs, ([, last]) => last), groupBy(pairs, ([first]) => first)];
  const columns = new Map<Box, number>();
  const earliest = (box: Box): number => 1 + most(before.get(box) ?? [], ([first]) => must(columns, first));
  for (const box of order) columns.set(box, earliest(box));
  // A box moves up to those after it when that makes no more wire than it saves.
  for (const box of order.toReversed()) {
    const later = after.get(box) ?? [];
    if (later.length === 0 || pull(later) < pull(before.get(box) ?? [])) continue;
    columns.set(box, Math.min(...later.map(([, last]) => must(columns, last))) - 1);
  }
  for (const label of labels) if (before.has(label)) columns.set(label, earliest(label));
  return { columns, place };
}

function place(columns: Cell[][], nets: Net[]): void {
  for (const net of nets) {
    const channels = channelsOf(net);
    for (let column = channels[0] ?? 0; column < (channels.at(-1) ?? 0); column++) {
      const pass = createCell(column, 0, 0, PASS_MARGIN);
      columns[column]?.push(pass);
      addPass(net, pass, column, column + 1);
    }
  }
  const links = nets.flatMap(linksOf);
  const ordered = untangle(columns, links);
  const cells = ordered.flat();
  stack(ordered);
  // Twice, because an anchor follows its partner, which may not have had a place the first time.
  for (let round = 0; round < 2; round++) orderAnchors(cells, links);
  straighten(ordered, links);
  slideAnchors(cells, links);
}

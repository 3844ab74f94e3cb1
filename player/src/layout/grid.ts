// Arranges a level that is too large for layers in rows. A wire that passes columns runs in a lane between two rows.

import { addPass, type Cell, channelsOf, createCell, levelOf, linksOf, type Net, PASS_MARGIN } from "./cells.ts";
import { groupBy, most, must } from "./collections.ts";
import type { Arranger } from "./level.ts";
import { orderAnchors, slideAnchors, stack } from "./straighten.ts";
import type { Box } from "./types.ts";

/** Rows that turn at each end keep a chain of boxes a chain of neighbours. Column 0 is for the level's border. */
export function gridArranger(order: Box[], turns: boolean): Arranger {
  const width = Math.ceil(Math.sqrt(order.length * 0.8));
  const rowAt = (place: number): number => Math.floor(place / width);
  const columnAt = (place: number): number =>
    turns && rowAt(place) % 2 === 1 ? width - (place % width) : 1 + (place % width);
  return {
    columns: new Map(order.map((box, place) => [box, columnAt(place)])),
    place(columns, nets, cells) {
      const rows = new Map(order.map((box, place) => [must(cells, box), rowAt(place)]));
      placeRows(rows, nets);
      const borders = [columns[0] ?? [], columns.at(-1) ?? []];
      const links = nets.flatMap(linksOf);
      const wishes = new Map(
        links.flatMap(({ a, b }) => [[a.cell, levelOf(b)] as const, [b.cell, levelOf(a)] as const]),
      );
      stack(borders.map((border) => border.sort((a, b) => (wishes.get(a) ?? 0) - (wishes.get(b) ?? 0))));
      orderAnchors([...rows.keys()], links);
      slideAnchors([...rows.keys()], links);
    },
  };
}

/** The line through a cell that its row shares. */
function axisOf({ anchors, band }: Cell): number {
  return anchors.find((anchor) => !anchor.slides)?.offset ?? (band[0] + band[1]) / 2;
}

function placeRows(rows: Map<Cell, number>, nets: Net[]): void {
  const passing = nets.filter((net) => net.trunks.size > 1);
  const netsAbove = groupBy(passing, (net) => most(net.pins.keys(), ({ cell }) => rows.get(cell) ?? 0));
  let y = 0;
  for (const [row, cells] of groupBy(rows.keys(), (cell) => must(rows, cell))) {
    y += 2 * PASS_MARGIN * addLanes(netsAbove.get(row) ?? [], y + PASS_MARGIN);
    const axis = y + most(cells, (cell) => axisOf(cell) + cell.margin);
    for (const cell of cells) cell.y = axis - axisOf(cell);
    y = most(cells, (cell) => cell.y + cell.height + cell.margin);
  }
}

/** Nets that pass different columns share a lane. Gives the number of lanes. */
function addLanes(nets: Net[], top: number): number {
  const reached: number[] = [];
  const spans = nets.map((net) => ({ net, channels: channelsOf(net) }));
  for (const { net, channels } of spans.sort((a, b) => (a.channels[0] ?? 0) - (b.channels[0] ?? 0))) {
    const [first = 0, ...others] = channels;
    const free = reached.findIndex((channel) => channel < first);
    const lane = free < 0 ? reached.length : free;
    const cell = { ...createCell(first, 0, 0, PASS_MARGIN), y: top + 2 * PASS_MARGIN * lane };
    for (const [index, channel] of others.entries()) addPass(net, cell, channels[index] ?? 0, channel);
    reached[lane] = others.at(-1) ?? first;
  }
  return reached.length;
}

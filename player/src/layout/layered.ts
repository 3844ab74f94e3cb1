// Arranges one level in columns, with dagre.

import { type EdgeLabel, Graph, layout, type NodeLabel } from "@dagrejs/dagre";
import { type Arrangement, type Arranger, must, otherEnd, type Route, type Spacing } from "./arrangement.ts";
import { flowOrder } from "./order.ts";
import type { Segment } from "./segments.ts";
import type { Box, Point, Port, Rect, Side, Size } from "./types.ts";

interface Problem {
  sizes: Size[];
  edges: { from: number; to: number; length: number; label: Size | null }[];
  spacing: Spacing;
}

interface Solution {
  centres: Point[];
  edges: { through: Point[]; label: Point | null }[];
}

const NOTHING: Size = { width: 0, height: 0 };
const solved = new Map<string, Solution>();

/** The level's own border takes part as two nodes, one before every child and one after. */
export function layeredArranger(level: Box, segments: Segment[], sides: Map<Port, Side>, spacing: Spacing): Arranger {
  const order = flowOrder(level, segments);
  const places = new Map(order.map((box, place) => [box, place]));
  const count = order.length;
  const placeOf = (port: Port): number => {
    if (port.box !== level) return must(places, port.box);
    return sides.get(port) === "start" ? -1 : count;
  };
  const routed = segments.filter((segment) => placeOf(segment.from) !== placeOf(segment.to));
  const spans = routed.map(({ from, to }): [number, number] => [
    Math.min(placeOf(from), placeOf(to)),
    Math.max(placeOf(from), placeOf(to)),
  ]);

  function arrange(sizes: Map<Box, Size>): Arrangement {
    // dagre stacks unrelated nodes in the order given, which should be the order written.
    const nodes = new Map(level.children.map((box, node) => [must(places, box), node]));
    const nodeSizes = level.children.map((box) => must(sizes, box));
    for (const border of [-1, count]) {
      if (spans.some((span) => span.includes(border))) nodes.set(border, nodeSizes.push(NOTHING) - 1);
    }
    const lengthOf = borderLengths(spans, count);
    const edges = spans.map(([first, last], index) => ({
      from: must(nodes, first),
      to: must(nodes, last),
      length: lengthOf(first, last),
      label: routed[index]?.label ?? null,
    }));
    const solution = solve({ sizes: nodeSizes, edges, spacing });
    const boxes = new Map(level.children.map((box, node) => [box, around(solution.centres[node], must(sizes, box))]));
    return trace(solution, boxes);
  }

  function trace(solution: Solution, boxes: Map<Box, Rect>): Arrangement {
    const columns = columnWidths(boxes, solution, routed);
    const routes = new Map<Segment, Route>();
    const gates = new Map<Segment, number>();
    routed.forEach((segment, index) => {
      const { through: points = [], label = null } = solution.edges[index] ?? {};
      // A bend in a column becomes a straight run across it, clear of the boxes beside it.
      const through = points.flatMap(({ x, y }) => {
        const width = columns.get(Math.round(x));
        return width === undefined ? [] : [x - width / 2, x + width / 2].map((at) => ({ x: at, y }));
      });
      const forwards = placeOf(segment.from) < placeOf(segment.to);
      const [first, last] = spans[index] ?? [];
      const gate = first === -1 ? through[0] : last === count ? through.at(-1) : undefined;
      if (gate) gates.set(segment, gate.y);
      routes.set(segment, { through: forwards ? through : through.reverse(), label });
    });
    return moveToOrigin({ ...NOTHING, boxes, routes, gates });
  }

  return {
    sideFor: (segment, port) => (placeOf(otherEnd(segment, port)) < placeOf(port) ? "start" : "end"),
    arrange,
  };
}

/** Edges to the border are made long enough that no child can share the border's column. */
function borderLengths(spans: [number, number][], count: number): (first: number, last: number) => number {
  const inner = spans.filter(([first, last]) => first >= 0 && last < count).sort((a, b) => a[0] - b[0]);
  const before = new Array<number>(count).fill(0);
  const after = new Array<number>(count).fill(0);
  for (const [first, last] of inner) before[last] = Math.max(before[last] ?? 0, (before[first] ?? 0) + 1);
  for (const [first, last] of inner.reverse()) after[first] = Math.max(after[first] ?? 0, (after[last] ?? 0) + 1);
  return (first, last) => 1 + ((first < 0 ? before[last] : last === count ? after[first] : 0) ?? 0);
}

/** Parts of one component pose the same problem, so it is solved once. */
function solve(problem: Problem): Solution {
  const key = JSON.stringify(problem);
  const solution = solved.get(key) ?? runDagre(problem);
  solved.set(key, solution);
  return solution;
}

function runDagre({ sizes, edges, spacing }: Problem): Solution {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({
    rankdir: "LR",
    ranksep: spacing.betweenColumns,
    nodesep: spacing.betweenBoxes,
    edgesep: spacing.betweenEdges,
  });
  const nodes = sizes.map((size): NodeLabel => ({ width: size.width || 1, height: size.height || 1 }));
  for (const [index, node] of nodes.entries()) graph.setNode(`n${index}`, node);
  const labels = edges.map(({ from, to, length, label }, index) => {
    const edge: EdgeLabel = { minlen: length, labelpos: "c", ...label };
    graph.setEdge(`n${from}`, `n${to}`, edge, `e${index}`);
    return edge;
  });
  layout(graph);
  return {
    centres: nodes.map(({ x = 0, y = 0 }) => ({ x, y })),
    edges: labels.map(({ points = [], x, y }, index) => ({
      through: points.slice(1, -1),
      label: edges[index]?.label && x !== undefined && y !== undefined ? { x, y } : null,
    })),
  };
}

function around(centre: Point | undefined, { width, height }: Size): Rect {
  return { x: (centre?.x ?? 0) - width / 2, y: (centre?.y ?? 0) - height / 2, width, height };
}

/** The width of each column of boxes or labels, by its centre. */
function columnWidths(boxes: Map<Box, Rect>, solution: Solution, routed: Segment[]): Map<number, number> {
  const columns = new Map<number, number>();
  const labels = solution.edges.flatMap(({ label }, index) =>
    label ? [around(label, routed[index]?.label ?? NOTHING)] : [],
  );
  for (const { x, width } of [...boxes.values(), ...labels]) {
    const centre = Math.round(x + width / 2);
    columns.set(centre, Math.max(columns.get(centre) ?? 0, width));
  }
  return columns;
}

function moveToOrigin({ boxes, routes, gates }: Arrangement): Arrangement {
  const rects = [...boxes.values()];
  for (const [segment, { through, label }] of routes) {
    rects.push(...through.map((point) => around(point, NOTHING)));
    if (label) rects.push(around(label, segment.label ?? NOTHING));
  }
  const left = Math.min(...rects.map((rect) => rect.x));
  const top = Math.min(...rects.map((rect) => rect.y));
  const move = <Item extends Point>(item: Item): Item => ({ ...item, x: item.x - left, y: item.y - top });
  return {
    width: Math.max(...rects.map((rect) => rect.x + rect.width)) - left,
    height: Math.max(...rects.map((rect) => rect.y + rect.height)) - top,
    boxes: new Map([...boxes].map(([box, rect]) => [box, move(rect)])),
    routes: new Map(
      [...routes].map(([segment, { through, label }]) => [
        segment,
        { through: through.map(move), label: label && move(label) },
      ]),
    ),
    gates: new Map([...gates].map(([segment, y]) => [segment, y - top])),
  };
}

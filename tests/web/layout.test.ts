// The nested layout, on seeded random graphs.
import { expect, test } from "vitest";
import { flatten, overlaps } from "../../player/src/layout/curves.ts";
import { layOut } from "../../player/src/layout/nested.ts";
import { addBox, addPort, fixedSize } from "../../player/src/layout/types.ts";
import { Random } from "../support/random.ts";

const SPACING = { betweenColumns: 50, betweenBoxes: 26, betweenEdges: 12 };

function randomGraph(random: Random, count: number, nesting: number) {
  const root = addBox(null, fixedSize(0, 0));
  const boxes = [];
  for (let index = 0; index < count; index++) {
    const parent = boxes.length > 0 && random.chance(nesting) ? random.pick(boxes) : root;
    const size = { width: random.integer(60, 160), height: random.integer(40, 90), header: 20, footer: 0 };
    boxes.push(addBox(parent, () => size));
  }
  const edges = random.several(0, 2 * count, () => ({
    from: addPort(random.pick(boxes), "end", 14),
    to: addPort(random.pick(boxes), "start", 14),
    label: random.chance(0.3) ? { width: 70, height: 18 } : null,
  }));
  return { root, boxes, edges };
}

const inset = ({ x, y, width, height }, by) => ({
  x: x + by,
  y: y + by,
  width: width - 2 * by,
  height: height - 2 * by,
});
const holds = (rect, point) => overlaps(rect, { ...point, width: 0, height: 0 });
const corners = ({ x, y, width, height }) => [
  { x, y },
  { x: x + width, y: y + height },
];

const seeds = Array.from({ length: 60 }, (_, seed) => seed);

test.each(seeds)("graph %i: boxes nest and never overlap, and edges join their ports", (seed) => {
  const random = new Random(seed);
  const { root, boxes, edges } = randomGraph(random, seed % 10 === 0 ? 120 : random.integer(1, 12), 0.3);
  const layout = layOut(root, edges, seed % 2 ? "right" : "down", SPACING);
  for (const box of boxes) {
    const rect = layout.boxes.get(box);
    expect(corners(rect).every((corner) => holds(inset(layout.boxes.get(box.parent), -0.01), corner))).toBe(true);
    expect(box.parent.children.filter((other) => overlaps(rect, layout.boxes.get(other))).length).toBe(1);
    const places = box.ports.map((port) => layout.ports.get(port));
    expect(places.every((place) => holds(inset(rect, -0.01), place) && !holds(inset(rect, 0.01), place))).toBe(true);
    expect(new Set(places.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`)).size).toBe(places.length);
  }
  for (const edge of edges) {
    const { curve, label } = layout.edges.get(edge);
    expect(layout.ports.get(edge.from)).toMatchObject(curve[0]);
    expect(layout.ports.get(edge.to)).toMatchObject(curve.at(-1));
    expect(label === null).toBe(edge.label === null);
  }
});

test.each(seeds)("graph %i: on one level, no edge passes through a box", (seed) => {
  const random = new Random(seed);
  const { root, boxes, edges } = randomGraph(random, random.integer(2, 10), 0);
  const layout = layOut(root, edges, "right", SPACING);
  const points = edges.flatMap((edge) => flatten(layout.edges.get(edge).curve));
  expect(points.filter((point) => boxes.some((box) => holds(inset(layout.boxes.get(box), 3), point)))).toEqual([]);
});

test("an edge that runs back past a junction never doubles on itself", () => {
  const root = addBox(null, fixedSize(0, 0));
  const [first, junction, last] = [100, 0, 100].map((size) => addBox(root, fixedSize(size, size), size === 0));
  const join = (from, to) => ({ from: addPort(from, "end", 14), to: addPort(to, "start", 14), label: null });
  const edges = [join(first, junction), join(junction, last), join(last, first)];
  const places = flatten(layOut(root, edges, "right", SPACING).edges.get(edges[2]).curve).map(({ x }) => Math.round(x));
  expect(places).toEqual(places.toSorted((a, b) => b - a));
});

// The geometry of diagrams and charts: over the examples, a large model and seeded random ones, folded and unfolded.
import { describe, expect, test } from "vitest";
import { contentWidth, TITLE_HEIGHT } from "../../player/src/diagram/box-shape.ts";
import { drawParts } from "../../player/src/diagram/drawing.ts";
import { connectedGroups } from "../../player/src/layout/collections.ts";
import { boundsOf, holds, overlaps } from "../../player/src/layout/geometry.ts";
import { clip, fitValue, textWidth } from "../../player/src/layout/text.ts";
import { drawMachine } from "../../player/src/machine/chart.ts";
import { ancestorsOf, compositesOf } from "../../player/src/shell/folding.ts";
import { temporaryModel } from "../support/archec.ts";
import { examples, pageModel } from "../support/page.ts";
import { Random } from "../support/random.ts";
import { randomModel } from "../support/random-model.ts";
import { randomSystem } from "../support/random-system.ts";
import { loadSimulator } from "../support/simulator.ts";

const grown = ({ x, y, width = 0, height = 0 }, by) => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});
const stretches = (points) => points.slice(1).map((point, index) => boundsOf([points[index], point]));
const enters = (points, rect) => stretches(points).some((stretch) => overlaps(stretch, grown(rect, -0.5)));
const placeOf = ({ x, y }) => `${Math.round(x * 8 + 0.01)} ${Math.round(y * 8 + 0.01)}`;
const endsOf = (points) => [points[0], points.at(-1)];

function* pairs(items) {
  for (const [index, a] of items.entries()) for (const b of items.slice(index + 1)) yield [a, b];
}

/** Whether two lines share more than a crossing, or come so close that they seem to. */
function runTogether(a, b) {
  const shared = (p, q, axis, length) =>
    Math.min(p[axis] + p[length], q[axis] + q[length]) - Math.max(p[axis], q[axis]);
  const along = (p, q) =>
    (p.height + q.height < 0.1 && Math.abs(p.y - q.y) < 3 && shared(p, q, "x", "width") > -1) ||
    (p.width + q.width < 0.1 && Math.abs(p.x - q.x) < 3 && shared(p, q, "y", "height") > -1);
  return (
    overlaps(grown(boundsOf(a), 3), boundsOf(b)) && stretches(a).some((p) => stretches(b).some((q) => along(p, q)))
  );
}

/**
 * What both kinds of drawing must keep. A box has `node`, `rect`, `open` and `heading`; a line has `points`, the
 * nodes at its `ends`, and `nets`, of which it must share one with any line that it runs along.
 */
function faultsOf({ width, height }, parents, boxes, lines) {
  const faults = [];
  const isAround = (outer, node) => ancestorsOf(parents, node).includes(outer.node);
  for (const { name, rect } of boxes) {
    if (!holds(grown({ x: 0, y: 0, width, height }, 0.1), rect)) faults.push(`${name} is outside the drawing`);
  }
  for (const [a, b] of pairs(boxes)) {
    if (!overlaps(grown(a.rect, -0.5), b.rect)) continue;
    const [outer, inner] = a.rect.width > b.rect.width ? [a, b] : [b, a];
    const nests = outer.open && holds(outer.rect, inner.rect) && !overlaps(outer.heading, inner.rect);
    if (!nests || !(inner.node === null || isAround(outer, inner.node))) faults.push(`${a.name} overlaps ${b.name}`);
  }
  for (const { name, points, ends, label } of lines) {
    if (stretches(points).some((one) => one.width > 0.1 && one.height > 0.1)) faults.push(`${name} is slanted`);
    for (const box of boxes.filter(({ rect }) => rect !== label)) {
      const mayEnter = box.open && ends.some((end) => end === box.node || isAround(box, end));
      if (enters(points, mayEnter ? box.heading : box.rect)) faults.push(`${name} crosses ${box.name}`);
    }
  }
  for (const [a, b] of pairs(lines)) {
    const related = a.nets.some((net) => b.nets.includes(net));
    if (!related && runTogether(a.points, b.points)) faults.push(`${a.name} runs along ${b.name}`);
  }
  return faults;
}

function chartFaults(machine, folded, direction) {
  const chart = drawMachine(machine, folded, direction);
  const parents = machine.states.map(({ parent }) => parent);
  const shown = (state) => ancestorsOf(parents, state).findLast((outer) => folded.has(outer)) ?? state;
  const states = chart.states.map(({ index, name, rect, open, rows }) => ({
    name,
    node: index,
    rect,
    open,
    heading: { x: rect.x + 8, y: rect.y + 6, width: textWidth(name, 12) + 18, height: 18 * (1 + rows.length) },
  }));
  const labels = chart.arrows.map(({ title, label }) => ({ name: `the label of ${title}`, node: null, rect: label }));
  const lines = chart.arrows.map(({ title, points, label, transition }) => {
    const { source, target } = machine.transitions[transition];
    return { name: title, points, label, ends: [shown(source), shown(target)], nets: endsOf(points).map(placeOf) };
  });
  const faults = faultsOf(chart, parents, [...states, ...labels], lines);
  for (const { name, points, ends, label } of lines) {
    for (const [index, point] of endsOf(points).entries()) {
      const { rect } = states.find(({ node }) => node === ends[index]);
      if (!holds(grown(rect, 0.1), point) || holds(grown(rect, -0.1), point)) faults.push(`${name} misses its state`);
    }
    if (!enters(points, label)) faults.push(`${name} misses its label`);
  }
  const expected = machine.transitions.filter(({ source, target }) => target >= 0 && shown(source) !== shown(target));
  if (lines.length !== expected.length) faults.push(`${lines.length} arrows for ${expected.length} transitions`);
  return faults;
}

/** Which ends are joined, as a name for each end's group. */
function groupsOf(joins) {
  const groups = new Map(
    connectedGroups(joins, (ends) => ends).flatMap((group, net) => group.flat().map((end) => [end, net])),
  );
  return (end) => groups.get(end) ?? end;
}

/** Follows the ink from pin to pin, as a reader would. */
function joinedOnPaper({ parts, wires }) {
  const joins = wires.filter(({ kind }) => kind === "join").map(({ points }) => endsOf(points).map(placeOf));
  for (const { index, ports, pins, places, symbol, component } of parts) {
    const nameOf = ({ view }) => `${index}.${component.ports.indexOf(view)}`;
    const isPin = ({ view }) => pins.some((pin) => pin.view === view);
    for (const port of ports.filter((one) => !isPin(one) && component.ports.includes(one.view))) {
      joins.push([nameOf(port), placeOf(port)]);
    }
    if (!symbol) continue;
    const { centre, along, across, leads } = symbol;
    for (const [place, pin] of pins.entries()) {
      const { x, y } = places[place];
      const turned = (axis) => centre[axis] + along[axis] * x + across[axis] * y;
      joins.push([nameOf(pin), placeOf({ x: turned("x"), y: turned("y") })]);
    }
    for (const lead of leads.filter(isPin)) joins.push(endsOf(lead.points).map(placeOf));
  }
  return groupsOf(joins);
}

function diagramFaults(model, folded, direction) {
  const drawing = drawParts(model, folded, direction);
  const parents = model.parts.map(({ parent }) => parent);
  const onPaper = joinedOnPaper(drawing);
  // The ground under a shunt is inside that part's box.
  const boxes = drawing.parts
    .filter(({ symbol, ports }) => !symbol || ports.length > 0 || symbol.leads.length > 0)
    .map((part) => ({
      name: part.name,
      node: part.glyph?.role === "grounds" ? null : part.index,
      rect: part.rect,
      open: part.open,
      heading: { x: part.rect.x + 6, y: part.rect.y + 6, width: contentWidth(part) - 16, height: TITLE_HEIGHT - 12 },
    }));
  const ownerOf = (point) =>
    boxes.findLast(({ rect, node }) => node !== null && holds(grown(rect, 0.1), point))?.node ?? -1;
  const lines = drawing.wires.map(({ title, points, view }) => ({
    name: title,
    points,
    ends: view ? [view.from, view.to].map(([part]) => drawing.holders[part].index) : endsOf(points).map(ownerOf),
    nets: endsOf(points).map((end) => (view ? placeOf(end) : onPaper(placeOf(end)))),
  }));
  const faults = faultsOf(drawing, parents, boxes, lines);

  for (const part of drawing.parts) {
    for (const port of part.ports) {
      const passing = lines.filter(({ points }) => !endsOf(points).map(placeOf).includes(placeOf(port)));
      for (const { name, points } of passing) {
        if (enters(points, grown(port, 5))) faults.push(`${name} crosses ${part.name}.${port.view.name}`);
      }
    }
    const { label, leads } = part.symbol ?? {};
    if (
      label?.width > 0 &&
      (!holds(grown(part.rect, 0.1), label) || leads.some(({ points }) => enters(points, label)))
    ) {
      faults.push(`the label of ${part.name} is not clear`);
    }
  }
  for (const { title, points, view } of drawing.wires.filter((wire) => wire.view)) {
    for (const [index, [part, port]] of [view.from, view.to].entries()) {
      const holder = drawing.holders[part];
      const meant = holder.ports.filter((one) => holder.index !== part || one.view === holder.component.ports[port]);
      if (!meant.map(placeOf).includes(placeOf(endsOf(points)[index]))) faults.push(`${title} misses its port`);
    }
  }
  for (const junction of drawing.junctions) {
    const meeting = lines.filter(({ points }) => enters(points, grown(junction, 2)));
    const strangers = connectedGroups(meeting, ({ nets }) => nets).length > 1;
    if (meeting.length < 2 || strangers) faults.push(`a dot joins ${meeting.map(({ name }) => name)}`);
  }

  if (folded.size > 0) return faults;
  const joins = model.wires.filter(({ kind }) => kind === "join").map(({ from, to }) => [from.join("."), to.join(".")]);
  const inModel = groupsOf(joins);
  for (const [a, b] of pairs([...new Set(joins.flat())])) {
    if ((inModel(a) === inModel(b)) !== (onPaper(a) === onPaper(b))) faults.push(`${a} and ${b} are drawn wrongly`);
  }
  return faults;
}

function faultsEveryWay(faultsIn, subject, nodes, seed) {
  const composites = compositesOf(nodes.map(({ parent }) => parent));
  const random = new Random(seed);
  const foldings = composites.length > 0 ? [[], composites, composites.filter(() => random.chance(0.4))] : [[]];
  return foldings.flatMap((folded) =>
    ["right", "down"].flatMap((direction) =>
      faultsIn(subject, new Set(folded), direction).map((fault) => `${direction}, folded [${folded}]: ${fault}`),
    ),
  );
}

function faultsOfModel(model, seed = 0) {
  const machines = model.components.flatMap(({ machine }) => machine ?? []);
  return [
    ...faultsEveryWay(diagramFaults, model, model.parts, seed),
    ...machines.flatMap((machine) => faultsEveryWay(chartFaults, machine, machine.states, seed)),
  ];
}

const describeModel = async (path) => (await loadSimulator(path))[0].engine.model;
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

describe("no wire or arrow meets what it does not belong to, and no boxes or labels overlap", () => {
  test.each([...examples, pageModel("big"), pageModel("circuit")])("%s", async (path) => {
    expect(faultsOfModel(await describeModel(path))).toEqual([]);
  });

  test.each(seeds(20))("random model %i", async (seed) => {
    expect(faultsOfModel(await describeModel(temporaryModel(randomModel(seed).source)), seed)).toEqual([]);
  });

  test.each(seeds(80))("random system %i", (seed) => {
    // Every tenth has too many parts on one level for layers.
    const model = seed % 10 === 9 ? randomSystem(seed, 70, 0.1) : randomSystem(seed, 2 + (seed % 17), (seed % 3) / 5);
    expect(faultsOfModel(model, seed)).toEqual([]);
  });

  test("a machine with too many states for layers", () => {
    const random = new Random(1);
    const states = seeds(60).map((index) => ({
      name: `S${index}`,
      label: `S${index}`,
      kind: "state",
      parent: -1,
      initial: index === 0,
    }));
    const transitions = seeds(90).map((index) => ({
      source: index % 60,
      target: random.integer(0, 59),
      trigger: "GO",
      guard: "",
    }));
    expect(faultsEveryWay(chartFaults, { states, transitions }, states, 1)).toEqual([]);
  });
});

test("parts that nothing orders stand as they are written", async () => {
  const model = await describeModel(
    temporaryModel(`message M {}
      component Hub { out tx: data sends M  fn main() \`\`\`arche send tx M \`\`\` }
      component Meter { in rx: data receives M }
      system S { part hub: Hub  part meter[8]: Meter  for i in 0..8 { hub.tx -> meter[i].rx } }`),
  );
  const tops = drawParts(model, new Set(), "right")
    .parts.slice(1)
    .map(({ rect }) => rect.y);
  expect(tops).toEqual([...new Set(tops)].sort((a, b) => a - b));
});

test("a number is shown whole or not at all", () => {
  expect(clip("[level > 123456789]", textWidth("[level > 1234…", 10), 10)).toBe("[level > …");
  expect(clip("sensor12345", textWidth("sensor12…", 10), 10)).toBe("sensor12…");
  const { name, value, fontSize } = fitValue("counter", "18446744073709551615", 120, 11);
  expect([name, value]).toEqual(["cou…", "18446744073709551615"]);
  expect(textWidth(`${name} ${value}`, fontSize)).toBeLessThanOrEqual(121);
});

// In a random lossless network, the stored energy changes by just the work that its source has done.
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.ts";
import { between, idealDiode, samples, seeds } from "./networks.ts";

// The error of each step adds up over some tens of swings.
const allowed = 1e-4;

const electrical = `import std.electrical
${idealDiode}
component Drive {
  port p: Pin  port n: Pin
  param size: float64  param pace: float64
  quantity work: float64 = 0
  equations { p.i + n.i = 0; n.i = size * sin(pace * time); der(work) = (p.v - n.v) * n.i }
}`;

/** The two mechanical libraries differ only in their names. */
const line = { library: "translational", port: "Flange", body: "Mass", mass: "m", place: "s", speed: "v", force: "f" };
const shaft = {
  library: "rotational",
  port: "Shaft",
  body: "Inertia",
  mass: "J",
  place: "phi",
  speed: "w",
  force: "tau",
};

/** A ratchet is an ideal diode for motion: `a` may fall behind `b`, but never gain on it. */
const mechanical = ({ library, port, place, force }) => `import std.${library}
component Ratchet {
  port a: ${port}  port b: ${port}
  quantity s: float64
  equations {
    a.${force} + b.${force} = 0
    der(a.${place}) - der(b.${place}) = if s < 0 then s else 0
    a.${force} = if s < 0 then 0 else s
  }
}
component Drive {
  port a: ${port}
  param size: float64  param pace: float64
  quantity work: float64 = 0
  equations { a.${force} = -size * sin(pace * time); der(work) = -a.${force} * der(a.${place}) }
}`;

class Network {
  private members = [];
  /** Each holds `size * x * x / 2`, where x is its first value less any second. */
  private stores = [];
  private diodes = [];
  private drives = [];

  constructor(private preamble) {}

  /** `joins` says what each of its ports is joined to. */
  add(component, properties, joins = {}) {
    const name = `part${this.members.length}`;
    const values = Object.entries(properties).map(([key, value]) => `${key}: ${value}`);
    const links = Object.entries(joins).map(([port, other]) => `${name}.${port} -- ${other}`);
    this.members.push([`part ${name}: ${component} { ${values.join(", ")} }`, ...links].join("  "));
    return name;
  }

  store(size, ...names) {
    this.stores.push({ size, names });
  }

  diode(component, joins) {
    this.diodes.push(`${this.add(component, {}, joins)}.s`);
  }

  drive(size, pace, joins) {
    this.drives.push(`${this.add("Drive", { size, pace }, joins)}.work`);
  }

  /** The energies are shares of the most that was ever stored. */
  run(microseconds) {
    const names = [...new Set([...this.stores.flatMap(({ names }) => names), ...this.diodes, ...this.drives])];
    const rows = samples(this.preamble, this.members, names, `${microseconds}us`, `${microseconds / 200}us`);
    const column = (name) => rows.map((row) => (name ? row[names.indexOf(name)] : 0));
    const total = (columns) => rows.map((_, at) => columns.reduce((sum, values) => sum + values[at], 0));
    const range = (values) => Math.max(...values) - Math.min(...values);
    const energies = this.stores.map(({ size, names: [first, second] }) => {
      const less = column(second);
      return column(first).map((value, at) => (size * (value - less[at]) ** 2) / 2);
    });
    const [stored, work] = [total(energies), total(this.drives.map(column))];
    const most = Math.max(...stored);
    return {
      imbalance: range(stored.map((energy, at) => energy - work[at])) / most,
      moved: Math.max(...energies.map(range)) / most,
      switched: this.diodes.map(column).some((values) => Math.min(...values) < 0 && Math.max(...values) > 0),
    };
  }
}

function twoOf(random, items) {
  const first = random.pick(items);
  return [first, random.pick(items.filter((item) => item !== first))];
}

/** Start values come from the nodes' potentials, and every diode starts blocking, so nothing jumps and loses energy. */
function circuit(random, withDiodes) {
  const network = new Network(electrical);
  const [ohms, pace] = [between(random, 0.1, 1e4), between(random, 1e2, 1e6)];
  const nodes = [{ pin: `${network.add("Ground", {})}.p`, volts: 0 }];
  const join = (component, properties, p, n) => {
    const name = network.add(component, properties, p.pin ? { p: p.pin, n: n.pin } : { n: n.pin });
    p.pin ??= `${name}.p`;
    return name;
  };
  const capacitor = (p, n) => {
    const C = between(random, 0.2 / pace / ohms, 5 / pace / ohms);
    network.store(C, `${join("Capacitor", { C, v: p.volts - n.volts }, p, n)}.v`);
  };
  const inductor = (p, n) => {
    const L = between(random, (0.2 * ohms) / pace, (5 * ohms) / pace);
    network.store(L, `${join("Inductor", { L, i: 0 }, p, n)}.i`);
  };
  const grow = (connect, from) => {
    // No two nodes start level.
    const node = { volts: random.integer(-10, 10) + nodes.length / 16 };
    connect(node, from);
    nodes.push(node);
    return node;
  };

  // There is always a loop of capacitors, and a node that only inductors reach.
  const corner = grow(capacitor, grow(capacitor, nodes[0]));
  capacitor(corner, nodes[0]);
  const star = grow(inductor, nodes[0]);
  inductor(star, nodes[1]);
  inductor(star, corner);
  nodes.pop();

  const either = (p, n) => random.pick([capacitor, inductor])(p, n);
  random.several(0, 6, () => grow(either, random.pick(nodes)));
  random.several(1, nodes.length, () => either(...twoOf(random, nodes)));
  if (random.chance(0.5)) {
    const [p, n] = twoOf(random, nodes);
    network.drive(between(random, 1 / ohms, 10 / ohms), pace, { p: p.pin, n: n.pin });
  }
  if (withDiodes) {
    random.several(2, 5, () => {
      const [p, n] = twoOf(random, nodes).sort((a, b) => a.volts - b.volts);
      network.diode("IdealDiode", { p: p.pin, n: n.pin });
    });
  }
  return network.run(200 * Math.ceil(3e5 / pace));
}

/** Only a body that moves freely is given start values. One that is tied to another takes its own from that one. */
function machine(names, random, withRatchets) {
  const network = new Network(mechanical(names));
  const [mass, pace] = [between(random, 1e-4, 1e3), between(random, 1, 1e4)];
  const bodies = [];
  const body = (speed, start, joins) => {
    const size = between(random, mass / 5, mass * 5);
    const name = network.add(names.body, { [names.mass]: size, ...start }, joins);
    network.store(size, `${name}.${names.speed}`);
    bodies.push({ port: `${name}.b`, speed });
    return bodies.at(-1);
  };
  const spring = (a, b) => {
    const c = between(random, (mass * pace ** 2) / 5, mass * pace ** 2 * 5);
    const name = network.add("Spring", { c }, b ? { a: a.port, b: b.port } : { a: a.port });
    network.store(c, `${name}.a.${names.place}`, `${name}.b.${names.place}`);
    return { port: `${name}.b` };
  };
  const tie = (from) => {
    if (names === line) return { ...from };
    const ratio = random.pick([1, -1]) * between(random, 0.4, 2.5);
    return { port: `${network.add("Gear", { ratio }, { a: from.port })}.b`, speed: from.speed / ratio };
  };

  const wall = { port: `${network.add("Fixed", {})}.flange`, speed: 0 };
  const groups = [[wall]];
  random.several(2, 6, () => {
    const speed = random.pick([1, -1]) * between(random, 0.1, 1);
    const group = [body(speed, { [names.place]: (random.next() - 0.5) / pace, [names.speed]: speed })];
    random.several(groups.length === 1 ? 1 : 0, 2, () => {
      const { port, speed } = tie(random.pick(group));
      group.push(body(speed, {}, { a: port }));
    });
    // Two springs in a row meet at a joint that has no mass.
    const anchor = random.pick(groups.flat());
    spring(random.chance(0.3) ? tie(spring(anchor)) : anchor, random.pick(group));
    groups.push(group);
  });
  random.several(0, 4, () => spring(...twoOf(random, groups.flat())));
  if (random.chance(0.5)) network.drive(between(random, 0.1, 1) * mass * pace, pace, { a: random.pick(bodies).port });
  if (withRatchets) {
    random.several(1, 3, () => {
      const [a, b] = twoOf(random, groups)
        .map((group) => random.pick(group))
        .sort((a, b) => a.speed - b.speed);
      network.diode("Ratchet", { a: a.port, b: b.port });
    });
  }
  return network.run(200 * Math.ceil(3e5 / pace));
}

const kinds = [
  ["capacitors and inductors", circuit, false],
  ["capacitors, inductors and ideal diodes", circuit, true],
  ["masses and springs", machine.bind(null, line), false],
  ["masses, springs and ratchets", machine.bind(null, line), true],
  ["gears and springs", machine.bind(null, shaft), false],
  ["gears, springs and ratchets", machine.bind(null, shaft), true],
].map(([name, run, oneWay], index) => ({ name, run, oneWay, index }));

describe.each(kinds)("$name", ({ run, oneWay, index }) => {
  test.each(seeds(10))("keep their energy, with seed %i", (seed) => {
    const random = new Random(seed * kinds.length + index);
    // A diode may happen to block all the time, so networks are drawn until one switches.
    for (let draw = 0; draw < 10; draw++) {
      const { imbalance, moved, switched } = run(random, oneWay);
      expect(imbalance).toBeLessThan(allowed);
      // A network that stood still would keep its energy too.
      expect(moved).toBeGreaterThan(0.01);
      if (switched || !oneWay) return;
    }
    expect.fail("no diode ever switched");
  });
});

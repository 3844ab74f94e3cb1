// Circuits agree with ngspice to 0.1% of full scale. Where it is not installed, only CI insists on it.
import { describe, expect, test } from "vitest";
import { ngspice } from "../../tools/dev/setup/prerequisites.mjs";
import { Random } from "../support/random.ts";
import { Circuit } from "./circuit.ts";

const allowed = 0.001;

/** Any part may stand anywhere, so loops of capacitors and stars of inductors come up. */
function randomCircuit(seed) {
  const random = new Random(seed);
  const circuit = new Circuit();
  const spread = (middle) => Number((middle * 10 ** (random.next() - 0.5)).toPrecision(3));
  const connect = (p, n) =>
    random.pick([
      () => circuit.resistor(p, n, spread(100)),
      () => circuit.capacitor(p, n, spread(1e-6)),
      () => circuit.inductor(p, n, spread(1e-2)),
    ])();
  // It leaves 0 smoothly, so both simulators start from rest.
  circuit.wave(1, 0, { offset: 5, amplitude: 5, hertz: random.integer(300, 2000), degrees: -90 });
  const nodes = random.integer(3, 12);
  for (let node = 2; node <= nodes; node++) connect(node, random.integer(1, node - 1));
  connect(nodes, 0);
  for (let extra = 0; extra < nodes; extra++) {
    const p = random.integer(1, nodes);
    connect(p, random.integer(0, p - 1));
  }
  for (let node = 1; node <= nodes; node++) circuit.watchNode(node);
  return circuit;
}

function buck(ohms) {
  const circuit = new Circuit();
  circuit.supply(1, 0, 24);
  circuit.chopper(1, 2, 0.05, 8, 12);
  circuit.diode(0, 2, 1e-9);
  circuit.inductor(2, 3, 220e-6);
  circuit.capacitor(3, 0, 22e-6);
  circuit.resistor(3, 0, ohms);
  circuit.watchNode(3);
  return circuit;
}

describe.skipIf(!ngspice.find() && !process.env.CI)("agreement with ngspice", () => {
  const seeds = Array.from({ length: 20 }, (_, index) => index + 1);

  test.each(seeds)("random RLC network %i", (seed) => {
    const step = seed % 3 === 0 ? undefined : 2;
    expect(randomCircuit(seed).disagreement({ length: 3000, every: 25, step, theirStep: 0.1 })).toBeLessThan(allowed);
  });

  test("a half-wave rectifier with its diode straight between source and capacitor", () => {
    const circuit = new Circuit();
    circuit.wave(1, 0, { amplitude: 12, hertz: 50 });
    circuit.diode(1, 2, 1e-14);
    circuit.capacitor(2, 0, 100e-6);
    circuit.resistor(2, 0, 470);
    circuit.watchNode(2);
    expect(circuit.disagreement({ length: 60_000, every: 250, step: 100, theirStep: 1 })).toBeLessThan(allowed);
  });

  test.each([20, undefined])("a bridge rectifier on a floating source, at a step of %s us", (step) => {
    const circuit = new Circuit();
    circuit.wave(1, 2, { amplitude: 17, hertz: 50 });
    circuit.resistor(1, 3, 2);
    for (const node of [2, 3]) {
      circuit.diode(node, 4, 1e-12);
      circuit.diode(0, node, 1e-12);
    }
    circuit.capacitor(4, 0, 220e-6);
    circuit.resistor(4, 0, 100);
    circuit.watchNode(4);
    expect(circuit.disagreement({ length: 60_000, every: 250, step, theirStep: 2 })).toBeLessThan(allowed);
  });

  test("a rectifier into an inductor, whose current stops in each cycle", () => {
    const circuit = new Circuit();
    circuit.wave(1, 0, { amplitude: 30, hertz: 50 });
    circuit.diode(1, 2, 1e-12);
    circuit.inductor(2, 3, 0.05);
    circuit.resistor(3, 0, 10);
    circuit.watchNode(3);
    expect(circuit.disagreement({ length: 60_000, every: 250, step: 50, theirStep: 1 })).toBeLessThan(allowed);
  });

  test.each([
    ["continuous", 5, 1],
    ["continuous", 5, 100],
    ["discontinuous", 100, 1],
    ["discontinuous", 100, undefined],
  ])("a buck converter in %s conduction, into %i ohms, at a step of %s us", (_, ohms, step) => {
    expect(buck(ohms).disagreement({ length: 3000, every: 3, step, theirStep: 0.02 })).toBeLessThan(allowed);
  });
});

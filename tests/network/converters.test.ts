// Random switched converters agree with ngspice to 0.1% of full scale. Where it is not installed, only CI insists on it.
import { describe, expect, test } from "vitest";
import { ngspice } from "../../tools/dev/setup/prerequisites.mjs";
import { Random } from "../support/random.ts";
import { Circuit, NoReference } from "./circuit.ts";
import { between, seeds } from "./networks.ts";

const allowed = 0.001;
const periods = 5;
const samplesInAPeriod = 40;
const usualSeeds = 1;

/** Each starts from rest. Node 0 is ground, and the others are numbered below 10. */
const topologies = {
  buck(converter) {
    converter.supply(1);
    converter.cell(1, 2, (p, n) => converter.switch(p, n));
    converter.cell(0, 2, (p, n) => converter.diode(p, n));
    converter.choke(2, 3);
    converter.output(3);
  },
  boost(converter) {
    converter.supply(1);
    converter.choke(1, 2);
    converter.cell(2, 0, (p, n) => converter.switch(p, n));
    converter.cell(2, 3, (p, n) => converter.diode(p, n));
    converter.output(3);
  },
  // The choke is the magnetising inductance, and a cell's stray inductance is a winding's leakage.
  flyback(converter) {
    converter.supply(1);
    converter.choke(1, 2);
    converter.circuit.transformer(1, 2, 0, 3, between(converter.random, 0.7, 1.4));
    converter.cell(2, 0, (p, n) => converter.switch(p, n));
    converter.cell(3, 4, (p, n) => converter.diode(p, n));
    converter.output(4);
  },
  "diode bridge"(converter) {
    converter.circuit.wave(1, 2, { amplitude: converter.volts, hertz: 1e6 / converter.period });
    for (const line of [1, 2]) {
      converter.cell(line, 3, (p, n) => converter.diode(p, n));
      converter.cell(0, line, (p, n) => converter.diode(p, n));
    }
    converter.choke(3, 4);
    converter.output(4);
  },
  // The diagonals take turns. In the dead time between them, the diodes return the load's current to the supply.
  "H-bridge"(converter) {
    const duty = converter.continuous ? 0.475 : converter.duty / 2;
    converter.supply(1);
    for (const [high, low, phase] of [
      [1, 2, 0],
      [3, 0, 0],
      [1, 3, 0.5],
      [2, 0, 0.5],
    ]) {
      converter.cell(high, low, (p, n) => {
        converter.switch(p, n, duty, phase);
        converter.diode(n, p);
      });
    }
    converter.choke(2, 4);
    converter.circuit.watchResistor(4, 3, converter.load);
  },
};

const diodes = {
  ideal: (circuit, p, n) => circuit.idealDiode(p, n),
  "piecewise-linear": (circuit, p, n, random) =>
    circuit.linearDiode(p, n, between(random, 0.2, 1), between(random, 1e-3, 1)),
  exponential: (circuit, p, n, random) => circuit.diode(p, n, between(random, 1e-14, 1e-8)),
};

class Converter {
  circuit = new Circuit();
  private coils = [];
  private strayFarads = 0;
  private nextNode = 10;

  constructor(topology, diodeKind, continuous, random) {
    Object.assign(this, { diodeKind, continuous, random });
    this.period = random.pick([10, 20, 40]);
    this.duty = random.integer(10, 24) / samplesInAPeriod;
    this.volts = between(random, 12, 100);
    this.load = between(random, 30, 300);
    this.switchOhms = diodeKind === "ideal" || random.chance(0.25) ? 0 : between(random, 1e-3, 1);
    this.strays = random.pick([["L"], ["C"], ["L", "C"], ["L", "C"]]);
    topologies[topology](this);
    this.placeCoils();
  }

  supply(node) {
    this.circuit.supply(node, 0, this.volts);
  }

  /** Its edges fall halfway between two samples, because at an edge a value may be that of either side. */
  switch(p, n, duty = this.duty, phase = 0) {
    const high = Math.round(duty * samplesInAPeriod) / samplesInAPeriod;
    const times = [high, 1 - high, phase + 0.5 / samplesInAPeriod].map((share) => share * this.period);
    this.circuit.chopper(p, n, this.switchOhms, ...times);
  }

  diode(p, n) {
    diodes[this.diodeKind](this.circuit, p, n, this.random);
  }

  /** A place for a switch or a diode, which may have an inductance in its lead and a capacitance across it. */
  cell(p, n, fill) {
    let inner = p;
    if (this.strays.includes("L") && this.random.chance(0.6)) {
      inner = this.nextNode++;
      this.coils.push([p, inner, between(this.random, 1e-12, 1e-6)]);
    }
    if (this.strays.includes("C") && this.random.chance(0.6)) {
      const farads = between(this.random, 1e-15, 1e-9);
      this.circuit.capacitor(inner, n, farads);
      this.strayFarads += farads;
    }
    fill(inner, n);
  }

  /** Its time constant with the load, against the period, decides whether its current stops. */
  choke(p, n) {
    const share = this.continuous ? between(this.random, 1, 2) : between(this.random, 0.005, 0.015);
    this.coils.unshift([p, n, Number((share * this.period * 1e-6 * this.load).toPrecision(3))]);
  }

  /** The filter is small, so that the converter settles within the few periods. */
  output(node) {
    const farads = (between(this.random, 0.7, 1.4) * this.period * 1e-6) / this.load;
    this.circuit.capacitor(node, 0, Number(farads.toPrecision(3)));
    this.circuit.watchResistor(node, 0, this.load);
  }

  /** A coil that can ring has a loss, as a real one does. Without it ngspice cannot keep the phase of a million cycles. */
  private placeCoils() {
    for (const [p, n, henries] of this.coils) {
      this.circuit.inductor(p, n, henries);
      if (this.strayFarads === 0) continue;
      const impedance = Math.sqrt(henries / this.strayFarads);
      this.circuit.resistor(p, n, between(this.random, impedance / 2, 3 * impedance));
    }
  }
}

/** For how much of the last period the choke carries next to nothing. Its current follows the output's voltage. */
function restingShare(rows) {
  const currents = rows.slice(-samplesInAPeriod).map(([, current]) => Math.abs(current));
  const peak = Math.max(...currents);
  return currents.filter((current) => current < 0.03 * peak).length / samplesInAPeriod;
}

const kinds = Object.keys(topologies).flatMap((topology) =>
  Object.keys(diodes).flatMap((diode) => ["continuous", "discontinuous"].map((mode) => [topology, diode, mode])),
);

describe.skipIf(!ngspice.find() && !process.env.CI).each(seeds(usualSeeds))("seed %i", (seed) => {
  test.for(kinds)("%s with %s diodes, in %s conduction", (kind, { skip }) => {
    const [topology, diode, mode] = kind;
    const random = new Random(seed * kinds.length + kinds.indexOf(kind));
    const { circuit, period } = new Converter(topology, diode, mode === "continuous", random);
    const run = { length: periods * period, every: period / samplesInAPeriod, theirStep: period / 1000 };
    let theirs: number[][];
    try {
      theirs = circuit.converged(run, allowed / 10);
    } catch (error) {
      // A wider search meets circuits that ngspice cannot settle.
      skip(error instanceof NoReference && seed > usualSeeds, error.message);
      throw error;
    }
    expect(restingShare(theirs) > 0.1 ? "discontinuous" : "continuous").toBe(mode);
    expect(circuit.difference(circuit.ours(run), theirs)).toBeLessThan(allowed);
  });
});

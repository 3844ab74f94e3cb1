// The libraries' names, and their semiconductors, which agree with ngspice's to 0.1% of full scale.
// Where that is not installed, only CI insists on it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ngspice } from "../../tools/dev/setup/prerequisites.mjs";
import { root } from "../support/archec.ts";
import { Circuit } from "./circuit.ts";

const allowed = 0.001;
const twoCycles = { length: 2000, every: 10, theirStep: 0.1 };

class Bench extends Circuit {
  /** `nodes` gives the node of each of the component's pins, and `order` the pins as SPICE's card lists them. */
  device(letter, component, nodes, order, model, geometry = "") {
    const name = `${letter}${this.cards.length}`;
    this.parts.push(`part ${name}: ${component}`);
    for (const [pin, node] of Object.entries(nodes))
      this.pins.set(node, [...(this.pins.get(node) ?? []), `${name}.${pin}`]);
    const terminals = [...order].map((pin) => nodes[pin]).join(" ");
    this.cards.push(`${name} ${terminals} ${name}model ${geometry}`, `.model ${name}model ${model}`);
  }

  zener(p, n) {
    this.device("d", "Zener { Vz: 6.2  Iz: 5e-3 }", { p, n }, "pn", "D(IS=1e-14 BV=6.2 IBV=5e-3)");
  }

  mosfet(sign, d, g, s) {
    const [component, kind] = sign > 0 ? ["Nmos", "NMOS"] : ["Pmos", "PMOS"];
    const model = `${kind}(LEVEL=1 VTO=${sign * 1.5} KP=0.02 LAMBDA=0.04 CGSO=0.02 CGDO=0.01)`;
    // SPICE's capacitances are for each metre of width.
    this.device(
      "m",
      `${component} { Vth: 1.5  K: 0.02  lambda: 0.04  Rg: 0  Cgs: 20e-9  Cgd: 10e-9 }`,
      { d, g, s },
      "dgss",
      model,
      "W=1u L=1u",
    );
  }

  bipolar(sign, c, b, e) {
    const [component, kind] = sign > 0 ? ["Npn", "NPN"] : ["Pnp", "PNP"];
    const model = `${kind}(IS=1e-14 BF=150 BR=3 VAF=40 RB=500 CJE=2n MJE=0 CJC=1n MJC=0)`;
    this.device(
      "q",
      `${component} { Bf: 150  Br: 3  Vaf: 40  Rb: 500  Cbe: 2e-9  Cbc: 1e-9 }`,
      { c, b, e },
      "cbe",
      model,
    );
  }

  expectAgreement(...nodes) {
    for (const node of nodes) this.watchNode(node);
    expect(this.disagreement(twoCycles)).toBeLessThan(allowed);
  }
}

// A name that two libraries have must be qualified, so a new one of them would break models.
test("only the two mechanical libraries share names, and the reference has every component", () => {
  const folder = join(root, "engine", "std");
  const reference = readFileSync(join(root, "docs", "libraries.md"), "utf8");
  const owners = new Map();
  for (const file of readdirSync(folder)
    .filter((name) => name.endsWith(".arche"))
    .sort()) {
    for (const [, kind, name] of readFileSync(join(folder, file), "utf8").matchAll(
      /^(component|connector|fn) (\w+)/gm,
    )) {
      owners.set(name, [...(owners.get(name) ?? []), file]);
      if (kind === "component") expect(reference).toContain(`\`${name}\``);
    }
  }
  const sharers = [...owners.values()].filter((files) => files.length > 1).map(String);
  expect(new Set(sharers)).toEqual(new Set(["rotational.arche,translational.arche"]));
});

describe.skipIf(!ngspice.find() && !process.env.CI)("agreement with ngspice", () => {
  test("a Zener diode clips a sine both ways", () => {
    const bench = new Bench();
    bench.wave(1, 0, { amplitude: 12, hertz: 1000 });
    bench.resistor(1, 2, 220);
    bench.zener(0, 2);
    bench.expectAgreement(2);
  });

  describe.each([
    ["n", 1],
    ["p", -1],
  ])("of type %s", (_, sign) => {
    test("a MOSFET with a common source goes from cut-off through saturation to its linear region", () => {
      const bench = new Bench();
      bench.supply(1, 0, sign * 10);
      bench.wave(4, 0, { offset: sign * 2.5, amplitude: 2.5, hertz: 1000 });
      bench.resistor(4, 2, 1e3);
      bench.resistor(1, 3, 220);
      bench.mosfet(sign, 3, 2, 0);
      bench.capacitor(3, 0, 47e-9);
      bench.expectAgreement(2, 3);
    });

    test("a MOSFET conducts backwards, through its channel and its body diode", () => {
      const bench = new Bench();
      bench.supply(1, 0, sign * 2.5);
      bench.wave(2, 0, { amplitude: 5, hertz: 1000 });
      bench.resistor(2, 3, 100);
      bench.mosfet(sign, 3, 1, 0);
      bench.expectAgreement(3);
    });

    test("a bipolar stage with an emitter resistor goes from cut-off to saturation", () => {
      const bench = new Bench();
      bench.supply(1, 0, sign * 9);
      bench.wave(2, 0, { offset: sign * 1.5, amplitude: 2, hertz: 1000 });
      bench.resistor(2, 3, 10e3);
      bench.resistor(1, 4, 1e3);
      bench.resistor(5, 0, 100);
      bench.bipolar(sign, 4, 3, 5);
      bench.capacitor(4, 0, 10e-9);
      bench.expectAgreement(3, 4, 5);
    });

    test("a bipolar transistor works backwards, with its reverse gain", () => {
      const bench = new Bench();
      bench.supply(1, 0, sign * 2);
      bench.wave(2, 0, { amplitude: 3, hertz: 1000 });
      bench.resistor(1, 3, 20e3);
      bench.resistor(2, 4, 470);
      bench.bipolar(sign, 4, 3, 0);
      bench.expectAgreement(3, 4);
    });
  });

  test("a CMOS inverter", () => {
    const bench = new Bench();
    bench.supply(1, 0, 5);
    bench.wave(2, 0, { offset: 2.5, amplitude: 2.5, hertz: 1000, degrees: 90 });
    bench.mosfet(-1, 3, 2, 1);
    bench.mosfet(1, 3, 2, 0);
    bench.capacitor(3, 0, 100e-9);
    bench.expectAgreement(3);
  });
});

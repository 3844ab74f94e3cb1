// One description of a circuit, run both by archec and by ngspice. Node 0 is ground.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { locate, ngspice } from "../../tools/dev/setup/prerequisites.mjs";
import { archecOutput, temporaryFolder, temporaryModel } from "../support/archec.ts";

const preamble = `import std.electrical
component Wave {
  param offset: float64  param amplitude: float64  param hertz: float64  param degrees: float64
  out y: signal
  equations { y = offset + amplitude * sin(2 * PI * hertz * time + degrees * PI / 180) }
}
component Pwm {
  param high: duration  param low: duration
  var level: float64
  out y: signal
  equations { y = level }
  fn main() \`\`\`arche loop { level = 1; wait high; level = 0; wait low } \`\`\`
}`;

// kT/q at ngspice's 27 degrees.
const thermalVoltage = 0.025864917;

export class Circuit {
  private parts = ["part gnd: Ground"];
  private cards = [];
  private pins = new Map([[0, ["gnd.p"]]]);
  private probes = [];

  private add(letter, component, properties, p, n, card) {
    const name = `${letter}${this.cards.length}`;
    this.parts.push(`part ${name}: ${component} { ${properties} }`);
    this.cards.push(`${name} ${p} ${n} ${card}`);
    this.pins.set(p, [...(this.pins.get(p) ?? []), `${name}.p`]);
    this.pins.set(n, [...(this.pins.get(n) ?? []), `${name}.n`]);
    return name;
  }

  resistor(p, n, ohms) {
    this.add("r", "Resistor", `R: ${ohms}`, p, n, ohms);
  }

  capacitor(p, n, farads) {
    this.add("c", "Capacitor", `C: ${farads}`, p, n, farads);
  }

  inductor(p, n, henries) {
    const name = this.add("l", "Inductor", `L: ${henries}`, p, n, henries);
    this.probes.push({ ours: `${name}.i`, theirs: `i(${name})`, unit: "A" });
  }

  supply(p, n, volts) {
    this.add("v", "VoltageSource", `V: ${volts}`, p, n, volts);
  }

  wave(p, n, { offset = 0, amplitude, hertz, degrees = 0 }) {
    const name = this.add("v", "SignalVoltage", "", p, n, `SIN(${offset} ${amplitude} ${hertz} 0 0 ${degrees})`);
    const properties = `offset: ${offset}, amplitude: ${amplitude}, hertz: ${hertz}, degrees: ${degrees}`;
    this.parts.push(`part ${name}wave: Wave { ${properties} }`, `${name}wave.y -> ${name}.u`);
  }

  diode(p, n, saturation) {
    const model = `model${this.cards.length}`;
    this.add("d", "Diode", `Is: ${saturation}, Vt: ${thermalVoltage}`, p, n, model);
    this.cards.push(`.model ${model} D(IS=${saturation})`);
  }

  /** Closed for `high` microseconds, then open for `low`, from time 0. */
  chopper(p, n, ohms, high, low) {
    const gate = `gate${this.cards.length}`;
    const name = this.add("s", "Switch", `Ron: ${ohms}, Roff: 1e7`, p, n, `${gate} 0 ${gate}model`);
    this.parts.push(`part ${gate}: Pwm { high: ${high}us, low: ${low}us }`, `${gate}.y -> ${name}.u`);
    this.cards.push(
      `v${gate} ${gate} 0 PULSE(1 0 ${high - 0.0005}u 1n 1n ${low - 0.001}u ${high + low}u)`,
      `.model ${gate}model SW(VT=0.5 RON=${ohms} ROFF=1e7)`,
    );
  }

  watchNode(node) {
    this.probes.push({ ours: `${this.pins.get(node)[0]}.v`, theirs: `v(${node})`, unit: "V" });
  }

  /** A row for each time, a column for each probe. Times are in microseconds. */
  ours(length, every, step) {
    const joins = [...this.pins.values()].flatMap(([first, ...rest]) => rest.map((pin) => `${first} -- ${pin}`));
    const lines = [...this.parts, ...joins, step === undefined ? "" : `solver { step: ${step}us }`];
    const model = temporaryModel(`${preamble}\nsystem S {\n${lines.join("\n")}\n}\n`);
    const watch = this.probes.map(({ ours }) => ours).join(",");
    const csv = archecOutput([
      "sim",
      model,
      "--for",
      `${length}us`,
      "--every",
      `${every}us`,
      "--watch",
      watch,
      "--csv",
      "-",
    ]);
    return csv
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split(",").slice(1).map(Number));
  }

  theirs(length, every, longestStep) {
    const vectors = this.probes.map(({ theirs }) => theirs).join(" ");
    const folder = temporaryFolder({
      "circuit.cir": [
        "circuit",
        ...this.cards,
        // Without some way to ground, ngspice gives up on a floating source.
        ".options method=gear reltol=1e-5 rshunt=1e9",
        ".control",
        `tran ${every}u ${length}u 0 ${longestStep}u uic`,
        `linearize ${vectors}`,
        "set wr_singlescale",
        `wrdata values.txt ${vectors}`,
        "quit",
        ".endc",
        ".end",
      ].join("\n"),
    });
    const { status, stderr } = spawnSync(locate(ngspice), ["-b", "circuit.cir"], { cwd: folder, encoding: "utf8" });
    if (status !== 0 || stderr.includes("aborted")) throw new Error(`ngspice gave up: ${stderr}`);
    const lines = readFileSync(join(folder, "values.txt"), "utf8").trim().split("\n");
    return lines.map((line) => line.trim().split(/\s+/).slice(1).map(Number));
  }

  /** The largest difference, as a share of full scale: the largest voltage, or the largest current. */
  disagreement({ length, every, step, theirStep }) {
    const ours = this.ours(length, every, step);
    const theirs = this.theirs(length, every, theirStep);
    if (ours.length !== theirs.length) throw new Error(`${ours.length} rows against ${theirs.length}`);
    // A current in a dead end is all rounding.
    const fullScale = { V: 0, A: 1e-6 };
    for (const row of theirs) {
      this.probes.forEach(({ unit }, column) => {
        fullScale[unit] = Math.max(fullScale[unit], Math.abs(row[column]));
      });
    }
    // ngspice has no solution for time 0 itself.
    const shares = ours
      .slice(1)
      .map((row, at) =>
        Math.max(
          ...this.probes.map(({ unit }, column) => Math.abs(row[column] - theirs[at + 1][column]) / fullScale[unit]),
        ),
      );
    return Math.max(...shares);
  }
}

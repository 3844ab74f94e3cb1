// One description of a circuit, run both by archec and by ngspice. Node 0 is ground.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { locate, ngspice } from "../../tools/dev/setup/prerequisites.mjs";
import { temporaryFolder } from "../support/archec.ts";
import { idealDiode, samples } from "./networks.ts";

const preamble = `import std.electrical
component Wave {
  param offset: float64  param amplitude: float64  param hertz: float64  param degrees: float64
  out y: signal
  equations { y = offset + amplitude * sin(2 * PI * hertz * time + degrees * PI / 180) }
}
component Pwm {
  param lead: duration  param high: duration  param low: duration
  var level: float64
  out y: signal
  equations { y = level }
  fn main() \`\`\`arche if lead > 0s { wait lead }; loop { level = 1; wait high; level = 0; wait low } \`\`\`
}
component IdealSwitch {
  port p: Pin  port n: Pin  in u: signal
  equations { p.i + n.i = 0; 0 = if u > 0.5 then p.v - n.v else p.i }
}
component LinearDiode {
  port p: Pin  port n: Pin
  param knee: float64  param Ron: float64  param Roff: float64
  quantity v: float64
  equations { p.i + n.i = 0; v = p.v - n.v; p.i = v / Roff + (if v > knee then (v - knee) / Ron else 0) }
}
component IdealTransformer {
  port p: Pin  port n: Pin  port p2: Pin  port n2: Pin
  param turns: float64
  equations { p.i + n.i = 0; p2.i + n2.i = 0; p2.v - n2.v = turns * (p.v - n.v); p.i + turns * p2.i = 0 }
}
${idealDiode}`;

// kT/q at ngspice's 27 degrees.
const thermalVoltage = 0.025864917;

// What an open switch or a piecewise-linear diode still conducts, in ohms.
const leak = 1e7;

const nanoseconds = (microseconds) => Math.round(microseconds * 1000);

export class NoReference extends Error {}

export class Circuit {
  protected parts = ["part gnd: Ground"];
  protected cards = [];
  protected pins = new Map([[0, ["gnd.p"]]]);
  private probes = [];

  private add(letter, component, properties, p, n, card) {
    const name = `${letter}${this.cards.length}`;
    this.parts.push(`part ${name}: ${component} { ${properties} }`);
    this.cards.push(`${name} ${p} ${n} ${card}`);
    this.join(p, `${name}.p`);
    this.join(n, `${name}.n`);
    return name;
  }

  private join(node, pin) {
    this.pins.set(node, [...(this.pins.get(node) ?? []), pin]);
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

  linearDiode(p, n, knee, ohms) {
    const properties = `knee: ${knee}, Ron: ${ohms}, Roff: ${leak}`;
    this.add(
      "b",
      "LinearDiode",
      properties,
      p,
      n,
      `I = v(${p},${n}) / ${leak} + uramp(v(${p},${n}) - ${knee}) / ${ohms}`,
    );
  }

  idealDiode(p, n) {
    this.add("b", "IdealDiode", "", p, n, `I = v(${p},${n}) / {open} + uramp(v(${p},${n})) / {closed}`);
  }

  /** Open for `lead` microseconds, then in turn closed for `high` and open for `low`. With 0 ohms it is ideal. */
  chopper(p, n, ohms, high, low, lead = 0) {
    const gate = `gate${this.cards.length}`;
    const [component, properties, closed, open] =
      ohms === 0 ? ["IdealSwitch", "", "{closed}", "{open}"] : ["Switch", `Ron: ${ohms}, Roff: ${leak}`, ohms, leak];
    // ngspice's own switch is so sudden that it gives up among strays, so this one's resistance slides along the edge.
    const card = `I = v(${p},${n}) / ${open} * exp(ln(${open} / ${closed}) * v(${gate}))`;
    const name = this.add("b", component, properties, p, n, card);
    const [wait, on, off] = [lead, high, low].map(nanoseconds);
    this.parts.push(`part ${gate}: Pwm { lead: ${wait}ns, high: ${on}ns, low: ${off}ns }`, `${gate}.y -> ${name}.u`);
    this.cards.push(
      `v${gate} ${gate} 0 PULSE(0 1 {max(0, ${wait}n - edge / 2)} {edge} {edge} {${on}n - edge} ${on + off}n)`,
    );
  }

  /** Ideal: the voltage from `p2` to `n2` is `turns` times that from `p` to `n`. */
  transformer(p, n, p2, n2, turns) {
    const secondary = `e${this.cards.length}`;
    const name = this.add("f", "IdealTransformer", `turns: ${turns}`, p, n, `${secondary} ${-turns}`);
    this.cards.push(`${secondary} ${p2} ${n2} ${p} ${n} ${turns}`);
    this.join(p2, `${name}.p2`);
    this.join(n2, `${name}.n2`);
  }

  watchNode(node) {
    this.probes.push({ ours: `${this.pins.get(node)[0]}.v`, theirs: `v(${node})`, unit: "V" });
  }

  /** A voltage that has a meaning even when both of its nodes float. */
  watchResistor(p, n, ohms) {
    const name = this.add("r", "Resistor", `R: ${ohms}`, p, n, ohms);
    this.probes.push({ ours: `${name}.v`, theirs: n === 0 ? `v(${p})` : `v(${p},${n})`, unit: "V" });
  }

  /** A row for each time, a column for each probe. Times are in microseconds. */
  ours({ length, every, step }) {
    const joins = [...this.pins.values()].flatMap(([first, ...rest]) => rest.map((pin) => `${first} -- ${pin}`));
    const lines = [...this.parts, ...joins, step === undefined ? "" : `solver { step: ${step}us }`];
    const names = this.probes.map(({ ours }) => ours);
    return samples(preamble, lines, names, `${nanoseconds(length)}ns`, `${nanoseconds(every)}ns`);
  }

  /**
   * ngspice has no ideal parts, so its own have a little resistance, a little leak, and edges that take a little time.
   * `finer` divides these and the longest step, and its square divides the tolerance.
   */
  theirs({ length, every, theirStep }, finer = 1) {
    const vectors = this.probes.map((_, index) => `probe${index}`).join(" ");
    const folder = temporaryFolder({
      "circuit.cir": [
        "circuit",
        `.param closed=${1e-4 / finer} open=${5e7 * finer} edge=${1e-10 / finer}`,
        ...this.cards,
        // Without some way to ground, ngspice gives up on a floating source.
        `.options method=gear rshunt=${1e9 * finer} reltol=${1e-5 / finer ** 2} abstol=1e-9 trtol=1`,
        ".control",
        `tran ${every}u ${length}u 0 ${theirStep / finer}u uic`,
        ...this.probes.map(({ theirs }, index) => `let probe${index} = ${theirs}`),
        `linearize ${vectors}`,
        "set wr_singlescale",
        `wrdata values.txt ${vectors}`,
        "quit",
        ".endc",
        ".end",
      ].join("\n"),
    });
    const how = { cwd: folder, encoding: "utf8", timeout: 30_000 };
    const { status, stderr } = spawnSync(locate(ngspice), ["-b", "circuit.cir"], how);
    if (status !== 0 || stderr.includes("aborted")) throw new NoReference(`ngspice gave up: ${stderr}`);
    const lines = readFileSync(join(folder, "values.txt"), "utf8").trim().split("\n");
    return lines.map((line) => line.trim().split(/\s+/).slice(1).map(Number));
  }

  /** ngspice's answer once it has converged: two runs, of which one is at least twice as fine, are `within` this. */
  converged(run, within) {
    let last: number[][] | undefined;
    let doubt = "";
    for (const finer of [1, 2, 4, 8, 16]) {
      try {
        const rows = this.theirs(run, finer);
        const difference = last && this.difference(last, rows);
        if (difference < within) return rows;
        doubt = `ngspice's last two runs differ by ${difference} of full scale`;
        last = rows;
      } catch (error) {
        if (!(error instanceof NoReference)) throw error;
        doubt = error.message;
      }
    }
    throw new NoReference(doubt);
  }

  disagreement(run) {
    return this.difference(this.ours(run), this.theirs(run));
  }

  /** The largest difference, as a share of full scale: the largest voltage, or the largest current. */
  difference(ours, theirs) {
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

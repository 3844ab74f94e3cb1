// Seeded random models that use much of the language and always let time pass: nested states, regions, history,
// choices, timers, waits, replies, threads, jitter, loss, random draws and the maths functions.
import { Random } from "./random.ts";

export interface RandomModel {
  source: string;
  /** Each has an in port `rx` that receives `DATA { n, v }` and `POKE`. */
  parts: string[];
}

const MATHS = ["sin(x)", "cos(x * 3)", "tan(x / 9)", "atan(x)", "atan2(x, y + 5)", "tanh(y)", "exp(-abs(x))"];
const MORE_MATHS = ["ln(1 + abs(y))", "log10(2 + abs(x))", "pow(abs(x) + 0.5, 0.7)", "sqrt(abs(y))", "asin(sin(y))"];
const DRAWS = ["rand()", "gauss()", "seconds(now())", "float(count % 7)"];

const fenced = (statements: string[]): string => `\`\`\`arche\n${statements.join("\n")}\n\`\`\``;

class ComponentWriter {
  private readonly states: string[] = [];
  private readonly histories: string[] = [];

  constructor(private readonly random: Random) {}

  write(name: string): string {
    const { random } = this;
    const tree = random.several(2, 3, () => this.state(0));
    const choices = random.several(0, 2, (index) => `Pick${index}`);
    const targets = [...this.states, ...this.histories, ...choices];
    return `component ${name} {
param pause: duration = 7ms
var count: int32 = 0
var small: uint8 = 250
var x: float64 = ${random.next()}
var y: float64 = 1
var narrow: float32 = 0
var samples: float64[3]
in rx: data receives DATA, POKE sends ACK { handler DATA -> take }
out tx: data sends DATA, POKE receives ACK { on-receive ${fenced(["small += 3"])} }
fn take(n: int32, v: float64) ${fenced(["y = y / 2 + v", "if n % 3 == 0 { reply ACK }", ...this.statements(true)])}
fn tick() ${fenced(this.statements(true))}
fn main() ${fenced(["loop {", "wait pause", ...this.statements(true), this.send(), "}"])}
states {
${tree.join("\n")}
${choices.map((choice) => this.choice(choice)).join("\n")}
${this.states.flatMap((state) => random.several(1, 2, () => this.transition(state, targets))).join("\n")}
${random.chance(0.5) ? `* -> ${random.pick(targets)} on POKE [${this.guard()}]` : ""}
}
}`;
  }

  private state(depth: number): string {
    const { random } = this;
    const name = `S${this.states.length}`;
    this.states.push(name);
    const members = ["on-enter", "on-exit"].flatMap((hook) =>
      random.chance(0.3) ? [`${hook} ${fenced(this.statements(false))}`] : [],
    );
    const children = (): string[] => random.several(2, 3, () => this.state(depth + 1));
    if (depth >= 2 || random.chance(0.55)) return `state ${name} { ${members.join("\n")} }`;
    if (random.chance(0.35)) {
      const regions = ["Left", "Right"].map((side) => `state ${name}${side} {\n${children().join("\n")}\n}`);
      return `parallel state ${name} {\n${[...members, ...regions].join("\n")}\n}`;
    }
    members.push(...children());
    if (random.chance(0.6)) {
      this.histories.push(`${name}Last`);
      members.push(`pseudo ${random.pick(["history", "deep-history"])} ${name}Last`);
    }
    return `state ${name} {\n${members.join("\n")}\n}`;
  }

  private choice(name: string): string {
    const branch = (guard: string): string => `${name} -> ${this.random.pick(this.states)} ${guard}`;
    return [`pseudo choice ${name}`, branch(`[${this.guard()}]`), branch("[else]")].join("\n");
  }

  private transition(source: string, targets: string[]): string {
    const { random } = this;
    const timed = random.chance(0.5);
    const trigger = timed
      ? random.pick([`"after ${random.integer(1, 30)}ms"`, '"after pause"'])
      : random.pick(["DATA", "POKE"]);
    const guard = random.chance(0.4) ? `[${this.guard()}]` : "";
    const action = fenced([...this.statements(true), ...(timed ? [this.send()] : [])]);
    if (!timed && random.chance(0.15)) return `${source} on ${trigger} ${guard} do ${action}`;
    return `${source} -> ${random.pick(targets)} on ${trigger} ${guard} do ${action}`;
  }

  private guard(): string {
    return this.random.pick(["count % 2 == 0", "x > y", "rand() < 0.6", "sin(x) > 0 or small < 100"]);
  }

  private number(): string {
    const term = (): string => this.random.pick([...MATHS, ...MORE_MATHS, ...DRAWS]);
    return `clamp(${term()} ${this.random.pick(["+", "-", "*"])} ${term()}, -9, 9)`;
  }

  private send(): string {
    return this.random.chance(0.6) ? `send tx DATA { n: count, v: ${this.number()} }` : "send tx POKE";
  }

  private statements(mayWait: boolean): string[] {
    const { random } = this;
    const kinds = [
      () => `x = ${this.number()}`,
      () => `y = ${this.number()}`,
      () => `narrow = ${this.number()}`,
      () => "count += 1",
      () => "small *= 7",
      () => `for i in 0..3 { samples[i] = samples[i] / 2 + ${this.number()} }`,
      () => 'log "x is {x} and narrow is {narrow} at {count}"',
      () => (random.chance(0.2) ? "y = 1 / float(count % 11)" : "count += 2"),
      () => (mayWait ? `wait us(${random.integer(0, 900)}) * rand()` : "small += 1"),
    ];
    return random.several(1, 3, () => random.pick(kinds)());
  }
}

export function randomModel(seed: number): RandomModel {
  const random = new Random(seed);
  const components = random.several(1, 3, (index) => `C${index}`);
  const parts = random.several(2, 5, (index) => `p${index}`);
  const properties = (): string =>
    [
      random.chance(0.7) ? `latency: ${random.integer(1, 4000)}us` : "",
      random.chance(0.4) ? `jitter: ${random.integer(1, 9)}ms` : "",
      random.chance(0.4) ? `loss: 0.${random.integer(1, 4)}` : "",
    ].join(" ");
  const links = parts.flatMap((from) => {
    const receivers = new Set(random.several(1, 2, () => random.pick(parts)));
    return [...receivers].map((to) => `${from}.tx -> ${to}.rx { ${properties()} }`);
  });
  const source = `message DATA { n: int32, v: float64 }
message POKE {}
message ACK {}
simulation { seed: ${random.integer(1, 1e9)}  duration: 400ms }
${components.map((name) => new ComponentWriter(random).write(name)).join("\n")}
system Random${seed} {
${parts.map((part) => `part ${part}: ${random.pick(components)} { pause: ${random.integer(3, 20)}ms }`).join("\n")}
${links.join("\n")}
}
active deployment Bench for Random${seed} { thread ticker { period: ${random.integer(2, 9)}ms  step: p0.tick } }
`;
  return { source, parts };
}

// Seeded bodies in the action language that give a compiler work: more values than registers, loops that wait or leave
// early, calls and recursion, arrays, lists, messages, and errors in the middle of all those.
import { Random } from "../support/random.ts";

const INTEGER_TYPES = ["int8", "int16", "int32", "int64", "int64", "int64", "uint8", "uint16", "uint32"];
const INTEGERS = [0, 1, 2, 3, 5, 7, 8, 10, 63, 255, 1000, 65537, 2147483647, 4294967296, "9223372036854775807"];
const FLOATS = ["0.0", "0.5", "1.0", "2.5", "0.1", "1e3", "1e19", "1e300", "0.49999999999999994"];
const FUNCTIONS = 4;

interface Scope {
  integers: string[];
  floats: string[];
  /** The counters of `for` loops, which cannot be assigned. */
  counters: string[];
  arrays: string[];
  isInLoop: boolean;
}

class BodyWriter {
  private names = 0;

  /** It may call the functions below `callable`. */
  constructor(
    private readonly random: Random,
    private readonly callable: number,
  ) {}

  private index(scope: Scope, depth: number): string {
    const { random } = this;
    if (scope.counters.length > 0 && random.chance(0.5)) return random.pick(scope.counters);
    return random.chance(0.97) ? `${this.integer(scope, depth)} & 7` : this.integer(scope, 0);
  }

  private integerPlace(scope: Scope, depth: number): string {
    const { random } = this;
    if (depth <= 0 || random.chance(0.65)) return random.pick(scope.integers);
    if (random.chance(0.2)) return `cells[${this.index(scope, depth - 1)}].k`;
    return `${random.pick(scope.arrays)}[${this.index(scope, depth - 1)}]`;
  }

  integer(scope: Scope, depth: number): string {
    const { random } = this;
    if (depth <= 0 || random.chance(0.15)) {
      if (random.chance(0.2)) return `${random.chance(0.2) ? "-" : ""}${random.pick(INTEGERS)}`;
      return random.chance(0.2) && scope.counters.length > 0
        ? random.pick(scope.counters)
        : this.integerPlace(scope, depth);
    }
    const next = (): string => this.integer(scope, depth - 1);
    const forms = [
      ...["+", "-", "*", "&", "|", "^", "+", "-"].map((op) => () => `(${next()} ${op} ${next()})`),
      () => `(${next()} ${random.pick(["/", "%"])} ${random.pick([2, 3, 7, 10, 16, 1000, -3, 4294967297])})`,
      () => `((${next()} & 65535) ${random.pick(["/", "%"])} ${random.pick([3, 7, 10, 641])})`,
      () => `(${next()} ${random.pick(["/", "%"])} ${random.chance(0.95) ? `(${next()} | 1)` : next()})`,
      () =>
        `(${next()} ${random.pick(["<<", ">>"])} ${random.chance(0.5) ? random.integer(0, 63) : `(${next()} & 63)`})`,
      () => `${random.pick(["min", "max"])}(${next()}, ${next()})`,
      () => `abs(${next()})`,
      () => `(if ${this.condition(scope, depth - 1)} then ${next()} else ${next()})`,
      () => this.integerPlace(scope, depth),
      () => "len(queue)",
      () => this.call(scope, depth - 1) ?? next(),
    ];
    return random.pick(forms)();
  }

  private call(scope: Scope, depth: number): string | undefined {
    if (this.callable === 0) return undefined;
    return `f${this.random.integer(0, this.callable - 1)}(${this.integer(scope, depth)}, ${this.float(scope, depth)})`;
  }

  float(scope: Scope, depth: number): string {
    const { random } = this;
    if (depth <= 0 || random.chance(0.15)) return random.pick(random.chance(0.25) ? FLOATS : scope.floats);
    const next = (): string => this.float(scope, depth - 1);
    const forms = [
      ...["+", "-", "*", "+"].map((op) => () => `(${next()} ${op} ${next()})`),
      () => `(${next()} ${random.pick(["/", "%"])} (abs(${next()}) + 0.5))`,
      () => `${random.pick(["floor", "ceil", "round", "abs", "-", "sin", "tanh", "sqrt"])}(${next()})`,
      () => `${random.pick(["min", "max", "atan2"])}(${next()}, ${next()})`,
      () => `float(${this.integer(scope, depth - 1)})`,
      () => `cells[${this.index(scope, depth - 1)}].w`,
      () => `(if ${this.condition(scope, depth - 1)} then ${next()} else ${next()})`,
      () => "rand()",
    ];
    return random.pick(forms)();
  }

  condition(scope: Scope, depth: number): string {
    const { random } = this;
    if (depth > 0 && random.chance(0.3))
      return `(${this.condition(scope, depth - 1)} ${random.pick(["&&", "||"])} ${this.condition(scope, depth - 1)})`;
    const side = random.chance(0.7) ? () => this.integer(scope, depth) : () => this.float(scope, depth);
    return `${random.chance(0.15) ? "!" : ""}(${side()} ${random.pick(["<", "<=", ">", ">=", "==", "!="])} ${side()})`;
  }

  block(outer: Scope, depth: number, most = 5): string {
    const scope = structuredClone(outer);
    return this.random.several(1, most, () => this.statement(scope, depth)).join("\n");
  }

  private declaration(scope: Scope): string {
    const { random } = this;
    const name = `v${this.names++}`;
    const [names, type, value] = random.pick([
      [scope.integers, random.pick(INTEGER_TYPES), this.integer(scope, 2)],
      [scope.integers, "int64", this.integer(scope, 0)],
      [scope.floats, "float64", this.float(scope, 2)],
      [scope.arrays, "int64[8]", "wide"],
    ] as const);
    names.push(name);
    return `let ${name}: ${type} = ${value}`;
  }

  private loop(scope: Scope, depth: number): string {
    const { random } = this;
    const name = `i${this.names++}`;
    const inner = { ...scope, counters: [...scope.counters, name], isInLoop: true };
    const end = random.chance(0.6) ? random.pick([2, 4, 8, 8, 9]) : `(${this.integer(scope, 1)} & 7)`;
    if (random.chance(0.65)) return `for ${name} in ${random.integer(0, 1)}..${end} {\n${this.block(inner, depth)}\n}`;
    return `let ${name}: int64 = -1\nwhile ${name} < ${end} - 1 {\n${name} += 1\n${this.block(inner, depth)}\n}`;
  }

  private statement(scope: Scope, depth: number): string {
    const { random } = this;
    const integer = (): string => this.integer(scope, 3);
    const test = (): string => this.condition(scope, 1);
    const assignment = (): string => `${this.integerPlace(scope, 2)} ${random.pick(["=", "+=", "-="])} ${integer()}`;
    const simple = [
      ...[assignment, assignment, assignment],
      () => this.declaration(scope),
      () => random.several(3, 9, () => this.declaration(scope)).join("\n"),
      () => `${random.pick(scope.floats)} = ${this.float(scope, 3)}`,
      () => `${random.pick(scope.integers)} = ${random.chance(0.9) ? "tanh" : ""}(${this.float(scope, 2)}) * 1e3`,
      () => `huge = huge * 6364136223846793005 + huge ${random.pick(["/", "%", ">>"])} ${random.pick([3, 7, 10, 32])}`,
      () => `cells[${this.index(scope, 1)}] = Cell { k: ${integer()}, w: ${this.float(scope, 1)} }`,
      () => `cells[${this.index(scope, 1)}] = cells[${this.index(scope, 1)}]`,
      () => `if len(queue) < 5 { push(queue, ${integer()}) } else { total += pop(queue) + queue[2] }`,
      () => `total = total * 31 + ${[...scope.integers, ...scope.counters].join(" + ")}`,
      () => `log "${[...scope.integers.slice(-4), ...scope.floats.slice(-3)].map((name) => `{${name}}`).join(" ")}"`,
      () => `if ${test()} { wait ${random.integer(0, 20)}us }`,
      () => `send tx DATA { n: ${integer()}, v: ${this.float(scope, 1)} }`,
      () => `total += depthOf(${this.integer(scope, 1)} & 15)`,
      () => (scope.isInLoop ? `if ${test()} { ${random.pick(["break", "continue"])} }` : assignment()),
    ];
    if (depth <= 0 || random.chance(0.65)) return random.pick(simple)();
    if (random.chance(0.5)) return this.loop(scope, depth - 1);
    const otherwise = random.chance(0.5) ? ` else {\n${this.block(scope, depth - 1)}\n}` : "";
    return `if ${test()} {\n${this.block(scope, depth - 1)}\n}${otherwise}`;
  }
}

function component(random: Random, name: string): string {
  const vars = INTEGER_TYPES.map((type, i) => `var n${i}: ${type} = ${i + 1}`).join("\n");
  const scope = (integers: string[], floats: string[]): Scope => ({
    integers: [...INTEGER_TYPES.map((_, i) => `n${i}`), ...integers],
    floats: ["x", "y", "narrow", ...floats],
    counters: [],
    arrays: ["wide", "bytes"],
    isInLoop: false,
  });
  const functions = Array.from({ length: FUNCTIONS }, (_, i) => {
    const writer = new BodyWriter(random, i);
    const own = scope(["p"], ["q"]);
    const body = `${writer.block(own, i % 2, 3)}\nif ${writer.condition(own, 1)} { return p }\nreturn ${writer.integer(own, 2)}`;
    return `fn f${i}(a: int64, b: float64) -> int64 \`\`\`arche\nlet p = a\nlet q = b\n${body}\n\`\`\``;
  });
  const writer = new BodyWriter(random, FUNCTIONS);
  const body = (depth: number, most: number): string =>
    `\`\`\`arche\n${writer.block(scope([], []), depth, most)}\n\`\`\``;
  return `component ${name} {
${vars}
var total: int64  var huge: uint64 = 12345  var x = 0.75  var y = -3.5  var narrow: float32
var wide: int64[8]  var bytes: uint8[8]  var cells: Cell[8]  var queue: list<int32, 5>
out tx: data sends DATA
in rx: data receives DATA
${functions.join("\n")}
fn depthOf(k: int64) -> int64 \`\`\`arche
if k < 2 { return k + n3 }
if k == 5 { wait 1us }
return depthOf(k - 1) ^ depthOf(k / 3)
\`\`\`
states {
state Even
state Odd { on-enter ${body(1, 2)} }
state Rest
Even -> Odd on "after 1ms" do ${body(3, 9)}
Odd -> Rest on "after 1ms" do ${body(3, 9)}
Rest -> Even on "after 1ms"
Even on DATA [n % ${random.integer(2, 5)} == 0 && v > x] do \`\`\`arche total += n; y = v \`\`\`
Odd on DATA [wide[n % 9] > 0] do \`\`\`arche total -= n / (n % 7) \`\`\`
Rest -> Even on DATA [n > n3] do \`\`\`arche n3 = n; if v > 1 { wait 1us } \`\`\`
}
}`;
}

/** Parts that each send to a part of the next, which only listens. */
export function randomBodies(seed: number, components = 4): string {
  const random = new Random(seed);
  const names = Array.from({ length: components }, (_, i) => `C${i}`);
  const wiring = names.map(
    (name, i) =>
      `part a${i}: ${name}  part b${i}: ${name} { x: 2 }  a${i}.tx -> b${(i + 1) % components}.rx { latency: 700us }`,
  );
  return `record Cell { k: int16, w: float64 }
message DATA { n: int32, v: float64 }
${names.map((name) => component(random, name)).join("\n")}
system S {\n${wiring.join("\n")}\n}
simulation { duration: 20ms }\n`;
}

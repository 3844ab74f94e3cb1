// Seeded bodies of plain TypeScript, which go to the corners of JavaScript's numbers: -0, NaN, `undefined`, and integers
// that are read as bigints.
import { Random } from "../support/random.ts";

const NUMBERS = [0, 1, 2, 3, 7, 31, 32, 255, 1000, 0.5, 2.5, 0.1, 2147483647, 2147483648, 4294967295, 1e10, 1e21];
const ODD_NUMBERS = ["-0", "NaN", "Infinity", "(-1)", "(-7)", "(-2.5)", "Math.PI", "9007199254740991", "LIMIT"];
const NARROW = [
  "self.i8",
  "self.u8",
  "self.i32",
  "self.u32",
  "self.x",
  "self.y",
  "self.f32",
  "self.pose.x",
  "self.pose.k",
];
const WIDE = ["self.wide", "self.other", "self.span"];
const OF_ONE = "abs floor ceil round trunc sign sqrt fround sin exp log log2 cbrt sinh expm1".split(" ");
const OPERATORS = "+ - * / % + - * & | ^ << >> >>> **".split(" ");
const COMPARISONS = "< <= > >= == != === !==".split(" ");

interface Scope {
  numbers: string[];
  fixed: string[];
  labels: string[];
}

class PlainWriter {
  private names = 0;

  constructor(
    private readonly random: Random,
    private readonly mayCall: boolean,
  ) {}

  private index(scope: Scope): string {
    const { random } = this;
    if (scope.fixed.length > 0 && random.chance(0.1)) return random.pick(scope.fixed);
    return random.chance(0.97) ? `${this.number(scope, 1)} & 3` : this.number(scope, 0);
  }

  private place(scope: Scope): string {
    const { random } = this;
    if (scope.numbers.length > 0 && random.chance(0.5)) return random.pick(scope.numbers);
    if (random.chance(0.75)) return random.pick(NARROW);
    return random.pick([`self.row[${this.index(scope)}]`, `self.poses[${this.index(scope)}].x`]);
  }

  /** It is never a bigint. */
  number(scope: Scope, depth: number): string {
    const { random } = this;
    if (depth <= 0 || random.chance(0.1)) {
      if (random.chance(0.3)) return String(random.pick<number | string>(random.chance(0.75) ? NUMBERS : ODD_NUMBERS));
      return random.pick([...NARROW, ...scope.numbers, ...scope.numbers, ...scope.fixed, ...scope.fixed]);
    }
    const next = (): string => this.number(scope, depth - 1);
    const binary = (): string => `((${next()}) ${random.pick(OPERATORS)} ${next()})`;
    return random.pick([
      ...[binary, binary, binary, binary, binary, binary],
      () => `(${random.pick(["-", "+", "~"])}(${next()}))`,
      () => `Math.${random.pick(OF_ONE)}(${next()})`,
      () => `Math.${random.pick(["min", "max", "pow", "imul", "hypot", "atan2"])}(${next()}, ${next()})`,
      () => `clamp(${next()}, -100, ${next()})`,
      () => `(${this.condition(scope, depth - 1)} ? ${next()} : ${next()})`,
      () => `(${next()} ${random.pick(["||", "&&", "??"])} ${next()})`,
      () => `(+(${this.condition(scope, depth - 1)}))`,
      () => this.place(scope),
      () => `(${this.place(scope)}${random.pick(["++", "--"])})`,
      () =>
        `(TABLE[${random.chance(0.8) ? this.index(scope) : `+(${next()})`}] ${random.pick(["?? 9", "| 0", "* 2"])})`,
      () => `Number(${this.wide(scope)})`,
      () => random.pick(["rand()", "self.queue.length", "seconds(now())", "ms(self.u8 / 7)", "bits(self.u32, 11, 4)"]),
      () => (this.mayCall ? `self.mix(${next()} | 0, +(${next()}))` : next()),
    ])();
  }

  /** It may be a bigint, whose value is known exactly. */
  private wide(scope: Scope): string {
    const { random } = this;
    const [one, other] = [random.pick(WIDE), random.pick(WIDE)];
    if (random.chance(0.8)) return one;
    return random.pick([
      `(${one} + ${other})`,
      `(${one} - ${other})`,
      `(-${one})`,
      `(${one} / ${other})`,
      `(${one} ^ ${other})`,
      `(${one} + ${this.number(scope, 0)})`,
    ]);
  }

  condition(scope: Scope, depth: number): string {
    const { random } = this;
    const side = (): string => (random.chance(0.15) ? this.wide(scope) : this.number(scope, depth));
    const next = (): string => this.condition(scope, depth - 1);
    if (depth > 0 && random.chance(0.3)) return `(${next()} ${random.pick(["&&", "||"])} ${next()})`;
    if (random.chance(0.75)) return `(${side()} ${random.pick(COMPARISONS)} ${side()})`;
    return random.pick([
      () => `!${side()}`,
      () => `Number.${random.pick(["isInteger", "isFinite", "isNaN"])}(${side()})`,
      () => random.pick(["self.flag", 'self.mode === "Run"', "self.mode !== Mode.Idle", 'self.name === "a1"']),
    ])();
  }

  block(outer: Scope, depth: number, most = 4): string {
    const scope = structuredClone(outer);
    return this.random.several(1, most, () => this.statement(scope, depth)).join("\n");
  }

  private loop(scope: Scope, depth: number): string {
    const { random } = this;
    const [name, label] = [`i${this.names}`, `loop${this.names++}`];
    const body = this.block({ ...scope, fixed: [...scope.fixed, name], labels: [...scope.labels, label] }, depth);
    const end = random.chance(0.5) ? random.integer(1, 5) : `(${this.number(scope, 1)} & 3)`;
    return random.pick([
      `${label}: for (let ${name} = 0; ${name} ${random.pick(["<", "<="])} ${end}; ${name}++) {\n${body}\n}`,
      `${label}: for (let ${name} = 3; ${name} >= -2; ${name} -= 2) {\n${body}\n}`,
      `${label}: for (const ${name} of ${random.pick(["self.row", "TABLE"])}) {\n${body}\n}`,
      `let ${name} = 0;\n${label}: while (${name}++ < 2.5) {\n${body}\n}`,
      `let ${name} = 0;\n${label}: do {\n${body}\n} while (++${name} < 2);`,
    ]);
  }

  private statement(scope: Scope, depth: number): string {
    const { random } = this;
    const number = (): string => this.number(scope, 3);
    const test = (): string => this.condition(scope, 1);
    const declaration = (): string => {
      const [name, isFixed, value] = [`v${this.names++}`, random.chance(0.3), number()];
      (isFixed ? scope.fixed : scope.numbers).push(name);
      return `${isFixed ? "const" : "let"} ${name} = ${value};`;
    };
    // Most stores are made safe, or a NaN would soon end each body.
    const assignment = (): string =>
      `${this.place(scope)} ${random.pick(["=", "=", "+=", "^=", "|="])} (${number()}) % 1e12 || 1;`;
    const show = (): string => `{ const shown = ${number()}; log(shown, 1 / shown, ${random.pick(WIDE)}, ${test()}); }`;
    const simple = [
      ...[declaration, declaration, assignment, assignment, show, show, show],
      () => `${random.pick([...scope.numbers, "self.x", "self.y"])} ${random.pick(["", ...OPERATORS])}= ${number()};`,
      () => `${random.pick(WIDE)} = ${random.chance(0.5) ? this.wide(scope) : `(${number()}) % 1e19 || 5`};`,
      () => `${random.pick(WIDE)}${random.pick(["++", "--", ` = ${random.pick(["HUGE", "3", "-HUGE"])}`])};`,
      () => `self.flag = ${test()}; self.mode = ${test()} ? Mode.Run : Mode.Idle; self.name = "a" + (self.u8 & 1);`,
      () => `if (self.queue.length < 3) self.queue.push(${number()} | 0); else log(self.queue.shift(), self.queue[1]);`,
      () =>
        random.pick([
          "log(self.queue.pop());",
          "self.queue[self.u8 & 1] = 4;",
          "if (self.flag) self.queue.length = 0;",
        ]),
      () => (this.mayCall ? `self.pose = Pose({ x: ${number()} }); self.poses[self.u8 & 3] = self.pose;` : show()),
      () => `send(self.tx, DATA({ n: ${number()} | 0, v: ${number()} }));`,
      () => `log(\`\${self.mode} \${${number()}}\`, self.name);`,
      () => (this.mayCall ? `if (${test()}) await wait(us(self.u8 + 0.5));` : show()),
      () =>
        random.chance(0.1) ? `assert((${this.number(scope, 0)} > 3 || !self.flag) && self.i8 < 120, "why");` : show(),
      () =>
        scope.labels.length > 0
          ? `if (${test()}) ${random.pick(["break", "continue"])} ${random.pick(scope.labels)};`
          : assignment(),
    ];
    if (depth <= 0 || random.chance(0.7)) return random.pick(simple)();
    const inner = (): string => `{\n${this.block(scope, depth - 1)}\n}`;
    return random.pick([
      () => this.loop(scope, depth - 1),
      () => `if (${test()}) ${inner()} else ${inner()}`,
      () => `switch (${number()} & 3) {\ncase 0: ${inner()}\ndefault: ${inner()} break;\ncase 2: ${inner()}\n}`,
    ])();
  }
}

/** `opening` goes before each body's first statement, on its line. */
export function randomPlain(seed: number, opening = "", components = 3): string {
  const random = new Random(seed);
  const scope = (numbers: string[]): Scope => ({ numbers, fixed: [], labels: [] });
  const component = (name: string): string => {
    const [helper, writer] = [new PlainWriter(random, false), new PlainWriter(random, true)];
    return `component ${name} {
var i8: int8 = -3  var u8: uint8 = 200  var i32: int32 = -70000  var u32: uint32 = 4000000000
var x = 0.75  var y = -3.5  var f32: float32  var wide: int64 = 11  var other: int64 = 4  var span: duration = 3ms
var flag: bool  var mode: Mode  var name: string
var pose: Pose  var poses: Pose[4]  var row: int16[4]  var queue: list<int32, 3>
out tx: data sends DATA
in rx: data receives DATA { on-receive \`\`\`ts ${opening}self.u8 += msg.n; self.y = v; \`\`\` }
fn mix(a: int32, b: float64) -> float64 \`\`\`ts ${opening}
${helper.block(scope(["a", "b"]), 1, 2)}
return ${helper.number(scope(["a", "b"]), 2)};
\`\`\`
states {
state Even
state Odd
${["Even -> Odd", "Odd -> Even"].map((way) => `${way} on "after 1ms" do \`\`\`ts ${opening}\n${writer.block(scope([]), 2, 12)}\n\`\`\``).join("\n")}
}
}`;
  };
  const names = Array.from({ length: components }, (_, i) => `C${i}`);
  return `enum Mode { Idle, Run }
record Pose { x: float64, k: int16 }
message DATA { n: int32, v: float64 }
const LIMIT: int32 = 12
const HUGE: int64 = 9007199254740997
const TABLE: int16[4] = [5, -1, 0, 300]
${names.map(component).join("\n")}
system S {\n${names.map((name, i) => `part p${i}: ${name}  p${i}.tx -> p${(i + 1) % components}.rx`).join("\n")}\n}
simulation { duration: 20ms }\n`;
}

// Seeded random functions in the Python subset. Their integers stay well inside 64 bits, which Python's never leave.
import { Random } from "../support/random.ts";

const FLOATS = ["0.5", "-1.5", "2.5", "0.1", "3.0", "-0.0", "1e-3", "2.675", "1234.5678", "7.", ".25"];
const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="];
const NUMBER_SPECS = [
  ".2f",
  "8.3f",
  "+.1e",
  ".4g",
  "<9.2f",
  "^+12,.1f",
  "010.2f",
  ".0f",
  ".1%",
  "#.3g",
  "z.1f",
  "*>9.3E",
];
const INTEGER_SPECS = ["d", "5d", "<4", "+d", "05d", "x", "#06X", "#b", "_b", ",d", "09,", "=+7", "o", " d"];

class FunctionWriter {
  private loops = 0;

  constructor(private readonly random: Random) {}

  write(): string[] {
    const first = ["i = 3", "j = -17", "a = 2", "b = -0.75", "t = ''", "self.n = 1", "self.x = 0.5"];
    return [...first, ...this.block(3, 6), "print(i, j, a, b, t, self.n, self.x, self.v[0], self.v[1], self.v[2])"];
  }

  private any(...ways: (() => string)[]): string {
    return this.random.pick(ways)();
  }

  /** An int or a bool. */
  private integer(depth: number): string {
    const { random } = this;
    if (depth === 0)
      return random.pick(["i", "j", "self.n", "True", "0", "0x1F", "1_0", `${this.random.integer(-9, 9)}`, "len(t)"]);
    const inner = (): string => this.integer(depth - 1);
    const number = (): string => this.number(depth - 1);
    return this.any(
      () => `${inner()} ${random.pick(["+", "-"])} ${inner()}`,
      () => `(${inner()} ${random.pick(["&", "|", "^", "and", "or"])} ${inner()})`,
      () => `(${inner()}) % 1009 * ${this.random.integer(-9, 9)}`,
      () => `${inner()} ${random.pick(["//", "%"])} (${inner()} or -7)`,
      () => `((${inner()}) % 99 ${random.pick(["<<", ">>"])} ${this.random.integer(0, 6)})`,
      () => `${random.pick(["-", "+", ""])}((${inner()}) % 11 - 5) ** ${this.random.integer(0, 3)}`,
      () => `${random.pick(["int", "round", "math.floor", "math.ceil", "math.trunc"])}(clamp(${number()}, -1e6, 1e6))`,
      () => `${random.pick(["min", "max"])}(${inner()}, ${inner()}, ${inner()})`,
      () => `~round(${inner()}, ${this.random.integer(-2, 1)})`,
      () => `(${this.condition(depth - 1)})`,
      () => `self.v[(${inner()}) % 6 - 3]`,
      () => `self.bump(${inner()})`,
    );
  }

  /** An int, a bool or a float, often known only when it runs. */
  private number(depth: number): string {
    const { random } = this;
    if (depth === 0) return random.pick(["a", "b", "a", "self.x", "i", random.pick(FLOATS)]);
    const inner = (): string => this.number(depth - 1);
    return this.any(
      () => `(${this.integer(depth)})`,
      () => `${inner()} ${random.pick(["+", "-"])} ${inner()}`,
      () => `(${inner()}) % 100 * ${random.pick([...FLOATS, "3"])}`,
      () => `${inner()} ${random.pick(["/", "//", "%"])} (round(${inner()}, 2) or 3)`,
      () => `(${inner()} ${random.pick(["and", "or"])} ${inner()})`,
      () => `${random.pick(["min", "max"])}(${inner()}, ${inner()})`,
      () => `${random.pick(["abs", "float", "-", "math.fabs"])}(${inner()})`,
      () => `round(${inner()}, ${this.random.integer(-2, 4)})`,
      () => `${random.pick(["2", "(-4)", "0.5"])} ** ((${this.integer(depth - 1)}) % 7 - 3)`,
      () => `math.sqrt(abs(${inner()}))`,
    );
  }

  private condition(depth: number): string {
    const { random } = this;
    const chain = random.several(1, 2, () => `${random.pick(COMPARISONS)} ${this.number(depth)}`).join(" ");
    if (depth === 0) return `${this.number(0)} ${chain}`;
    return this.any(
      () => `${this.number(depth)} ${chain}`,
      () =>
        `not ${this.any(
          () => this.number(depth - 1),
          () => "t",
        )}`,
      () => `${this.condition(depth - 1)} ${random.pick(["and", "or"])} ${this.condition(depth - 1)}`,
    );
  }

  private simple(): string {
    const { random } = this;
    const ways = [
      () => `${random.pick(["i", "j", "self.n", "i = j", "self.v[i % 3]"])} = (${this.integer(3)}) % 2003 - 1000`,
      () => `${random.pick(["a", "b", "a = b", "a: float"])} = clamp(${this.number(3)}, -5000, 5000.5)`,
      () => `self.x = float(clamp(${this.number(2)}, -99, 99))`,
      () =>
        `${random.pick(["a", "self.x"])} ${random.pick(["+=", "-=", "/=", "//=", "%="])} ${random.pick(["2", "-3", "1.5"])}`,
      () => `${random.pick(["j", "self.n"])} ${random.pick(["+=", "&=", "|=", "^="])} (${this.integer(1)}) % 50`,
      () => `t = ${random.pick(["'é' + 'b'", '""', "t or 'x'", "f'{j:d}'"])}`,
      () => `print(${this.number(3)}, ${this.integer(3)}, ${this.condition(2)})`,
      () => `print(f"[{${this.number(2)}:${random.pick(NUMBER_SPECS)}}] {t:_^5.2}{{{i=}}}")`,
      () => `print(f"[{${this.integer(2)}:${random.pick(INTEGER_SPECS)}}]", t, sep="|")`,
    ];
    // These may raise.
    if (random.next() < 0.02)
      return random.pick(["a = 1 / (i % 2)", "print(late)", "b = math.sqrt(j)", "j = self.v[i % 5]"]);
    if (this.loops > 0 && random.next() < 0.1) return `if ${this.condition(0)}: ${random.pick(["break", "continue"])}`;
    return this.any(...ways);
  }

  private loop(depth: number): string[] {
    const counter = `k${depth}`;
    const step = this.random.pick(["1", "2", "-1", "-3", "j % 3 + 1"]);
    const bounds = [`${this.random.integer(-4, 6)}`, `(${this.integer(1)}) % 7`, step].slice(
      0,
      this.random.integer(1, 3),
    );
    this.loops++;
    const body = this.block(depth - 1, 3).map((line) => `  ${line}`);
    this.loops--;
    if (this.random.next() < 0.3) return [`${counter} = 3`, `while ${counter}:`, `  ${counter} -= 1`, ...body];
    return [`for ${this.random.pick(["i", "a", "late"])} in range(${bounds.join(", ")}):`, ...body];
  }

  private block(depth: number, most: number): string[] {
    const branch = (head: string): string[] => [head, ...this.block(depth - 1, 2).map((line) => `    ${line}`)];
    return this.random
      .several(2, most, () => {
        const chance = depth === 0 ? 1 : this.random.next();
        if (chance < 0.2) return this.loop(depth);
        if (chance > 0.4) return [this.simple()];
        const others = this.random.several(0, 1, () => branch(`elif ${this.number(1)}:`)).flat();
        return [...branch(`if ${this.condition(2)}:`), ...others, ...(chance < 0.3 ? branch("else:") : [])];
      })
      .flat();
  }
}

/** It uses `self.n`, `self.x`, the three integers `self.v`, and `self.bump(k)`, which changes `self.n`. */
export function randomPython(seed: number): string {
  return [...new FunctionWriter(new Random(seed)).write(), "late = 0"].join("\n");
}

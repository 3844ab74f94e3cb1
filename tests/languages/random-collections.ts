// Seeded random functions in Python's lists, tuples, bytes, comprehensions and patterns. None changes a list through a
// second name, as lists are values here. Lists stay short and their integers small.
import { Random } from "../support/random.ts";

class CollectionWriter {
  private locals: string[] = [];
  private loops = 0;

  constructor(private readonly random: Random) {}

  write(): string[] {
    const first = [
      "i = 3",
      "j = -5",
      "xs = [4, -1, 7, 0, 2]",
      "ys = []",
      "ys.append(9)",
      "p = (1, 2)",
      "bs = bytes([1, 200, 37])",
      "self.n = 1",
    ];
    return [
      ...first,
      ...this.block(2, 7),
      "print(i, j, p[0], p[1], self.n, self.v[0], self.v[2], bs.hex())",
      this.shown("xs"),
      this.shown("ys"),
    ];
  }

  private any(...ways: (() => string)[]): string {
    return this.random.pick(ways)();
  }

  private shown(list: string): string {
    return `for e in ${list}: print(e)`;
  }

  private within<T>(names: string[], make: () => T): T {
    this.locals.push(...names);
    const made = make();
    this.locals.length -= names.length;
    return made;
  }

  /** The heading of a loop or a comprehension, with the integers that it binds. */
  private clause(depth: number, prefix: string): [string, string[]] {
    const [a, b] = ["a", "b"].map((name) => `${prefix}${name}${this.locals.length}`) as [string, string];
    const items = (): string => this.list(depth);
    return this.random.pick<() => [string, string[]]>([
      () => [`for ${a} in ${items()}`, [a]],
      () => [
        `for ${a} in ${this.random.pick(["bs", "p", "self.v[:]", "range(3)", "(i, 4, j)", "reversed(xs[:4])"])}`,
        [a],
      ],
      () => [`for ${a}, ${b} in enumerate(${items()}${this.random.pick(["", ", 1"])})`, [a, b]],
      () => [`for ${a}, ${b} in zip(${items()}, ${items()})`, [a, b]],
    ])();
  }

  private comprehension(depth: number, element: () => string): string {
    const [clause, names] = this.clause(depth, "c");
    return this.within(
      names,
      () => `${element()} ${clause}${this.random.chance(0.4) ? ` if ${this.condition(depth)}` : ""}`,
    );
  }

  private slice(): string {
    const bound = (): string =>
      this.any(
        () => "",
        () => `${this.random.integer(-7, 7)}`,
        () => `(${this.integer(0)}) % 9 - 4`,
      );
    return `[${bound()}:${bound()}${this.random.pick(["", "", ":2", ":-1", ":-2"])}]`;
  }

  private list(depth: number): string {
    const { random } = this;
    if (depth === 0) return random.pick(["xs[:]", "ys[:]", "xs[1:]", "[i, j, 6]"]);
    const inner = (): string => this.list(depth - 1);
    return this.any(
      () => `${random.pick(["xs", "ys", "self.v", `(${inner()})`])}${this.slice()}`,
      () => `[${this.comprehension(depth - 1, () => `(${this.integer(depth - 1)}) % 101 - 50`)}]`,
      () => `(${inner()} + ${inner()})[:9]`,
      () => `([${this.integer(0)}] * ${random.integer(0, 3)})`,
      () => `sorted(${inner()}${random.pick(["", ", reverse=True"])})`,
      () => `list(${random.pick([`bs${this.slice()}`, "range(i % 4)", "p"])})`,
      () => `(${inner()} if ${this.condition(depth - 1)} else ${inner()})`,
    );
  }

  private bytes(depth: number): string {
    const { random } = this;
    const order = random.pick(['"big"', '"little"']);
    return this.any(
      () => `bytes(${this.comprehension(depth, () => `(${this.integer(depth)}) & 0xFF`)})`,
      () => `((${this.integer(depth)}) % 65536).to_bytes(${random.integer(2, 4)}, ${order})`,
      () => `((${this.integer(depth)}) % 999 - 500).to_bytes(2, ${order}, signed=True)`,
      () => `(bs${this.slice()} + b"\\x7eA")[:6]`,
    );
  }

  private integer(depth: number): string {
    const { random } = this;
    if (depth === 0)
      return random.pick([
        "i",
        "j",
        "self.n",
        "p[0]",
        "p[-1]",
        `${random.integer(-9, 9)}`,
        ...this.locals,
        ...this.locals,
      ]);
    const inner = (): string => this.integer(depth - 1);
    const items = (): string => this.list(depth - 1);
    return this.any(
      () => `${inner()} ${random.pick(["+", "-"])} ${inner()}`,
      () => `(${inner()} if ${this.condition(depth - 1)} else ${inner()})`,
      () => `${random.pick(["sum", "len"])}(${items()})`,
      () => `sum(${this.comprehension(depth - 1, inner)})`,
      () => `${random.pick(["min", "max"])}(${items()} + [${inner()}])`,
      () => `(${items()} + [1, 2])[${random.integer(-2, 1)}]`,
      () => `xs.count(${inner()})`,
      () => `divmod(${inner()}, 7)[${random.integer(0, 1)}]`,
      () => `int.from_bytes((${this.bytes(depth - 1)})[:3], "big"${random.pick(["", ", signed=True"])})`,
      () => `self.bump(${inner()})`,
    );
  }

  private condition(depth: number): string {
    const { random } = this;
    const plain = (): string => `${this.integer(depth)} ${random.pick(["<", ">=", "!="])} ${this.integer(0)}`;
    if (depth === 0)
      return this.any(
        plain,
        () =>
          `${this.integer(0)} ${random.pick(["in", "not in"])} ${random.pick(["xs", "p", "list(bs)", "(0, 2, j)", "range(-3, 9, 2)"])}`,
      );
    return this.any(
      plain,
      () => `${this.integer(depth - 1)} in ${this.list(depth - 1)}`,
      () => `${random.pick(["any", "all"])}(${this.comprehension(depth - 1, () => this.condition(depth - 1))})`,
      () => `${this.list(depth - 1)} ${random.pick(["==", "!=", "<", ">="])} ${this.list(depth - 1)}`,
      () => `not ${this.list(depth - 1)}`,
      () => `p ${random.pick(["==", "<=", ">"])} (${this.integer(0)}, ${random.pick(["2", "j", "2, 0"])})`,
    );
  }

  private simple(): string {
    const { random } = this;
    const small = (depth = 2): string => `(${this.integer(depth)}) % 41 - 20`;
    const name = random.pick(["xs", "ys"]);
    // These may raise.
    if (random.chance(0.025))
      return random.pick([
        `assert ${this.condition(1)}, "why"`,
        "i = ys.pop()",
        "i, j = xs[:3]",
        "j = xs[i]",
        "j = xs.index(i)",
        "bs = bytes([j])",
        "j = max(ys[2:])",
      ]);
    if (this.loops > 0 && random.chance(0.1)) return `if ${this.condition(0)}: ${random.pick(["break", "continue"])}`;
    return this.any(
      () => `${random.pick(["i", "j", "self.n", "self.v[i % 3]"])} = ${small(3)}`,
      () => `${name} = ${this.list(2)}`,
      () =>
        `if len(${name}) < 9: ${name}.${random.pick([`append(${small()})`, `insert(${random.integer(-3, 3)}, ${small()})`, `extend(${this.list(1)})`])}`,
      () =>
        `if ${name}: ${random.pick([`i = ${name}.pop()`, `j = ${name}.pop(0)`, `${name}[-1] += 1`, `del ${name}[0]`, `${name}[0], ${name}[-1] = ${name}[-1], ${name}[0]`])}`,
      () => `${name}.${random.pick(["sort", "reverse"])}()`,
      () =>
        random.pick([
          "i, j = j, i",
          "j, i = p",
          `p = ${small()}, ${small()}`,
          "(i, j), self.n = p, i",
          `i, *ys = [j] + ${this.list(1)}`,
        ]),
      () => `bs = ${this.bytes(1)}`,
      () => `print(${this.integer(2)}, ${this.condition(2)}, hex(${this.integer(1)}))`,
      () => this.shown(this.list(2)),
      () =>
        `print(" ".join(${this.comprehension(1, () => `f"{${this.integer(0)}:02x}"`)}), max(zip(xs + [0], [i, j]))[1])`,
    );
  }

  private match(depth: number): string[] {
    const { random } = this;
    const [x, y] = ["x", "y"].map((name) => `m${name}${this.locals.length}`) as [string, string];
    const [subject, patterns] = random.pick<[string, string[]]>([
      [`(${this.integer(1)}) % 5`, ["0", "1 | 2", `${x} if ${x} > i`, `(3 | 4) as ${x}`]],
      [this.list(1), ["[]", `[${x}]`, `[${x}, *_, ${y}] if ${x} < ${y}`, `[_, _, ${x}, *_]`, `[*_, 2]`]],
      ["(i % 2, j % 3)", ["(0, 0)", `(1, ${x})`, `(${x}, 1 | 2)`]],
    ]);
    const cases = [...random.several(1, 3, () => random.pick(patterns)), ...(random.chance(0.5) ? ["_"] : [])];
    return [
      `match ${subject}:`,
      ...cases.flatMap((pattern) => [
        `  case ${pattern}:`,
        ...this.within(
          [x, y].filter((name) => pattern.includes(name)),
          () => this.nested(depth, "    "),
        ),
      ]),
    ];
  }

  private nested(depth: number, indent = "  "): string[] {
    return this.block(depth - 1, 2).map((line) => indent + line);
  }

  private loop(depth: number): string[] {
    const [clause, names] = this.clause(1, "l");
    this.loops++;
    const body = this.within(names, () => this.nested(depth));
    this.loops--;
    return [`${clause}:`, ...body, ...(this.random.chance(0.2) ? ["else:", ...this.nested(depth)] : [])];
  }

  private block(depth: number, most: number): string[] {
    return this.random
      .several(2, most, () => {
        const chance = depth === 0 ? 1 : this.random.next();
        if (chance < 0.15) return this.loop(depth);
        if (chance < 0.3) return this.match(depth);
        return [this.simple()];
      })
      .flat();
  }
}

/** It uses the part that `randomPython` does. */
export function randomCollections(seed: number): string {
  return new CollectionWriter(new Random(seed)).write().join("\n");
}

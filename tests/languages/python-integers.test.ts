// Python's integers at the edge of 64 bits: a result is python3's or an error, and a masked one is always python3's.
import { expect, test } from "vitest";
import { packageArchec } from "../support/archec.ts";
import { Random } from "../support/random.ts";
import { expectSameAsPython, printedByPython, printedHere } from "./python-oracle.ts";

const COUNT = Number(process.env.ARCHE_PYTHON_PROGRAMS ?? 300);
const SIGNED = [
  "0",
  "1",
  "-1",
  "7",
  "-3",
  "3037000500",
  "2 ** 32",
  "2 ** 62",
  "2 ** 63 - 1",
  "-2 ** 63",
  "-2 ** 53 - 1",
];
const UNSIGNED = ["0x8000000000000000", "0xFFFFFFFFFFFFFFFF", "0x9E3779B97F4A7C15"];
const MASKS = [
  "& 0xFFFFFFFFFFFFFFFF",
  "& 0xFFFFFFFF",
  "& (2 ** 64 - 1)",
  "& ((1 << bits) - 1)",
  "& mask",
  "% 2 ** 64",
  "% (1 << 32)",
  "% 18446744073709551616",
  "% modulus",
];

/** `a` and `b` are signed, `self.u` is unsigned, and `c` is known to be one or the other only when it runs. */
function preamble(random: Random): string[] {
  const any = (): string => random.pick([...SIGNED, ...UNSIGNED]);
  return [
    `a = ${random.pick(SIGNED)}`,
    `b = ${random.pick(SIGNED)}`,
    `self.u = ${random.pick([...UNSIGNED, "0", "5"])}`,
    `c = ${any()}`,
    `if a > b: c = ${any()}`,
    `k = ${random.pick(["0", "1", "2", "13", "62", "63", "64", "70"])}`,
  ];
}

function operand(random: Random): string {
  return random.pick(["a", "b", "c", "self.u", "k", `(${random.pick([...SIGNED, ...UNSIGNED])})`]);
}

/** Its low bits depend only on the low bits of its operands. */
function ring(random: Random, depth: number): string {
  if (depth === 0) return operand(random);
  const inner = (): string => ring(random, random.integer(0, depth - 1));
  return random.pick([
    () => `(${inner()} ${random.pick(["+", "-", "*"])} ${inner()})`,
    () => `(${inner()} ${random.pick(["*", "^", "|", "&"])} ${inner()})`,
    () => `(${inner()} ${random.pick(["<< k", "<< 13", "<< 64", "** 3", "** k"])})`,
    () => `(${random.pick(["-", "~"])}${inner()})`,
  ])();
}

function anyInteger(random: Random, depth: number): string {
  if (depth === 0) return operand(random);
  const inner = (): string => anyInteger(random, random.integer(0, depth - 1));
  return random.pick([
    () => ring(random, 1),
    () => `(${inner()} ${random.pick(["+", "-", "*", "//", "%", "&", "|", "^"])} ${inner()})`,
    () => `(${inner()} ${random.pick(["<<", ">>"])} ${random.pick(["k", "1", "33", "64", "(k - 1)"])})`,
    () => `(${inner()} ${random.pick(["& 0xFFFF", "& 0xFFFFFFFFFFFFFFFF", "% 2 ** 64", "// 65536", "** 2"])})`,
    () => `${random.pick(["-", "~", "abs", "int", "round"])}(${inner()})`,
    () => `${random.pick(["int", "round", "math.floor", "math.ceil"])}(${inner()} * ${random.pick(["1.0", "-2.5"])})`,
    () => `round(${inner()}, ${random.pick(["-1", "-19", "-20"])})`,
    () => `${random.pick(["min", "max"])}(${inner()}, ${inner()})`,
    () => `(${inner()} ${random.pick(["<", "==", ">="])} ${random.pick(["", "float"])}(${inner()}))`,
  ])();
}

function anyProgram(seed: number): string {
  const random = new Random(seed);
  const value = (): string => anyInteger(random, 2);
  const ending = random.pick([
    () => [`print(${anyInteger(random, 3)})`],
    () => [`print(${value()} / ${value()})`],
    () => [`c ${random.pick(["+=", "-=", "*=", "//=", "^="])} ${value()}`, `print(c ${random.pick(["", "& 255"])})`],
    () => [`t = ${value()}`, `t = t >> ${random.pick(["1", "40", "100"])}`, "print(t & 0xFFFFFFFFFF)"],
    () => [`self.n = a`, `self.n ${random.pick(["+=", "-=", "*="])} ${value()}`, "print(self.n)"],
    () => [`if ${value()}: print("true")`],
  ]);
  return [...preamble(random), ...ending()].join("\n");
}

function maskedProgram(seed: number): string {
  const random = new Random(seed);
  const bits = random.pick(["8", "48", "63", "64"]);
  const mask = random.pick(MASKS);
  const [symbol, value] = [mask[0], mask.slice(2)];
  const ending = random.pick([
    () => [`print(${ring(random, 3)} ${mask})`],
    () => [`print(${ring(random, 2)} >> ${random.pick(["7", "32", "64"])} ${symbol} (${value}) & 0xFFFFFFFF)`],
    () => [`h = ${ring(random, 2)}`, `h *= ${ring(random, 1)}`, `h ${symbol}= ${value}`, "print(h)"],
    () => [`self.u *= ${ring(random, 2)}`, `self.u ${symbol}= ${value}`, "print(self.u)"],
  ]);
  const masks = [`bits = ${bits}`, `mask = 2 ** ${bits} - 1`, mask === "% modulus" ? `modulus = 1 << ${bits}` : ""];
  return [...preamble(random), ...masks, ...ending()].join("\n");
}

test("a result near 64 bits is python3's, or an error that says so", () => {
  const bodies = Array.from({ length: 2 * COUNT }, (_, seed) => anyProgram(seed));
  const [here, expected] = [printedHere(bodies), printedByPython(bodies)];
  const finished = [...bodies.keys()].filter((index) => here[index][0] !== "outgrown");
  for (const index of finished) expect(here[index], bodies[index]).toEqual(expected[index]);
  expect(finished.length).toBeGreaterThan(bodies.length / 2);
  expect(finished.length).toBeLessThan(bodies.length);
});

test("a masked result is python3's", () => {
  expectSameAsPython(Array.from({ length: COUNT }, (_, seed) => maskedProgram(seed)));
});

test("WebAssembly gives the same results and errors", () => {
  const bodies = Array.from({ length: COUNT / 3 }, (_, seed) => [anyProgram(seed), maskedProgram(seed)]).flat();
  expect(printedHere(bodies, packageArchec)).toEqual(printedHere(bodies));
});

test("well-known hashes and generators agree", () => {
  const repeated = (first: string, ...steps: string[]): string =>
    [first, "for i in range(200):", ...steps.map((step) => `  ${step}`)].join("\n");
  const mask = "0xFFFFFFFFFFFFFFFF";
  expectSameAsPython([
    `${repeated("h = 0xcbf29ce484222325", `h = ((h ^ i) * 0x100000001b3) & ${mask}`)}\nprint(h, f"{h:016x}", h / 2 ** 64)`,
    `${repeated("h = 0xcbf29ce484222325", "h ^= i", "h *= 0x100000001b3", `h &= ${mask}`)}\nprint(h)`,
    `${repeated("h = 0", "h = 31 * h + i")}\nprint(h & 0xFFFFFFFF)`,
    `${repeated("x = 1", "x = (x * 6364136223846793005 + 1442695040888963407) % 2 ** 64")}\nprint(x, x >> 33)`,
    `${repeated("x = 1; m = 2 ** 48", "x = (x * 0x5DEECE66D + 11) % m")}\nprint(x, m)`,
    `${repeated("x = 1", "x = x * 1103515245 + 12345", "print(x // 65536 % 32768)")}`,
    `${repeated("x = 88172645463325252", `x ^= (x << 13) & ${mask}`, "x ^= x >> 7", "x ^= x << 17", `x &= ${mask}`)}\nprint(x)`,
    `${repeated("self.u = 1", "self.u *= 6364136223846793005", "self.u += i", `self.u &= ${mask}`)}\nprint(self.u)`,
    `${repeated("x = 0x8000000000000001", `x = (x << i % 64 | x >> 64 - i % 64) & ${mask}`)}\nprint(x)`,
    "high = 0xDEADBEEF\nword = high << 32 | 5\nprint(word)\nself.u = high * 2 ** 32 + 6\nprint(self.u)",
    "self.u = 3\nself.n = self.u - 5\nprint(self.n, self.u - 5, -self.u, ~self.u, self.u // -2, self.u % -2)",
    "self.u = int(1.5e19)\nprint(self.u, int(1e30) % 2 ** 64, 1 << 63, -9223372036854775808, (1 << 64) - 1)",
  ]);
});

test("each way to outgrow 64 bits is an error", () => {
  const results = [
    ...["top + 1", "low - 1", "top * 2", "-low", "abs(low)", "low // -1", "two ** 63", "two << 62", "round(top, -1)"],
    ...["int(1e19)", "round(1e19)", "math.floor(-1e19)", "math.ceil(1e30)", "math.trunc(1e19)", "pow(two, 64)"],
    ...["ms(top)", "s(1e10)", "self.u + 1", "self.u * self.u", "~self.u", "-self.u", "self.u << 1", "self.v[self.u]"],
    ...["10 ** 30", "1 << 64", "9223372036854775807 + 1", "123456789012345678901234567890"],
    ...["top * top % 1000000007", "top * top & -2", "top * 4 // 8", "top * 4 > 0", "(top * top * top) >> 128 & 1"],
  ];
  const statements = [
    ...["top += 1", "two **= 64", "two <<= 70", "self.n = top\nself.n += 1", "self.u += 1", "self.n = 2 ** 63"],
    ...["self.n = 1e19", "self.x = top * top", "for i in range(1, 30): two *= i", "for i in range(self.u): pass"],
  ];
  const first = "top = 2 ** 63 - 1\nlow = -top - 1\ntwo = 2\nself.u = 2 ** 64 - 1";
  const bodies = [...results.map((result) => `print(${result})`), ...statements].map((line) => `${first}\n${line}`);
  for (const [index, lines] of printedHere(bodies).entries()) expect(lines, bodies[index]).toEqual(["outgrown"]);
});

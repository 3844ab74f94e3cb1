// Python bodies against python3: the values of random programs, and which texts are Python at all.
import { expect, test } from "vitest";
import { archec, temporaryModel } from "../support/archec.ts";
import { expectSameAsPython, fenced, python3 } from "./python-oracle.ts";
import { randomCollections } from "./random-collections.ts";
import { randomPython } from "./random-python.ts";

test.each([
  ["numbers", randomPython],
  ["collections", randomCollections],
])("random programs of %s print what python3 prints, and fail where it raises", (_, write) => {
  const count = Number(process.env.ARCHE_PYTHON_PROGRAMS ?? 300);
  const logs = expectSameAsPython(Array.from({ length: count }, (_, seed) => write(seed + 1)));
  const failures = logs.filter((lines) => lines.at(-1) === "error").length;
  expect(failures).toBeGreaterThan(0);
  expect(failures).toBeLessThan(count / 4);
});

test("arithmetic agrees at the edges", () => {
  const integers = ["0", "7", "-7", "2", "-1", "9007199254740993", "-9223372036854775807", "1000000000000000003"];
  const numbers = [...integers, "0.5", "-2.5", "1e15", "-1e-5", "0.1"];
  const divisions = numbers.flatMap((a) => numbers.map((b) => `a = ${a}\nb = ${b}\nprint(a / b, a // b, a % b)`));
  const roundings = ["0.5", "1.5", "-2.5", "2.675", "25.0", "35", "-250", "1e15 + 50", "995.5", "5.000001"].map(
    (x) => `x = ${x}\nprint(round(x))\nfor n in range(-4, 4): print(round(x, n))`,
  );
  const powers = [
    "2 ** 62",
    "2 ** -2",
    "-2 ** 2",
    "2 ** 3 ** 2",
    "0 ** 0",
    "0 ** -1",
    "10.0 ** 400",
    "4 ** 0.5",
    "-9 >> 70",
  ];
  expectSameAsPython([...divisions, ...roundings, ...powers.map((power) => `print(${power})`)]);
});

test("format specs agree", () => {
  const floats = ["0.0", "-0.04", "1.5", "-1234567.891", "1e-5", "99999.5", "100.0", "1e22", "math.inf", "math.nan"];
  const layouts = ["", "12", "<12", "^13", "*=+12", "012", " ", "#", "z", "015,", "_", "é>11"];
  const lines = (values: string[], styles: string[]): string[] =>
    values.map((value) =>
      styles.flatMap((style) => layouts.map((layout) => `print(f"{${value}:${layout}${style}}")`)).join("\n"),
    );
  expectSameAsPython([
    ...lines(floats, ["f", ".0f", "F", "e", ".0E", "g", ".3g", ".0g", "G", ".3", ".1", "%"]),
    ...lines(["0", "-5", "1234567"], [".1f", "g"]),
    `print(f"{255:#x} {-255:#012_b} {65:c} {1234:n} {True:>3} {'abc':*^8.2} {1.5!s:5}| {7 = :03}")`,
  ]);
});

// Each is valid Python outside the subset, with what the listing calls it.
const OUTSIDE: [string, string][] = [
  ["x = {k: v for k, v in y}", "a dict comprehension"],
  ["x = {1, *y}", "a set"],
  ["x = {'a': 1, **y}", "a dict"],
  ["f = lambda a, /, b=1, *c, d, **e: a", "a `lambda`"],
  ["try:\n  pass\nexcept (A, B) as e:\n  raise X from e\nelse:\n  pass\nfinally:\n  pass", "`try`"],
  ["try: pass\nexcept* A: pass", "`try`"],
  ["class A(B, metaclass=C):\n  x: int = 1", "a `class`"],
  ["def f(a: int = 1, *, b) -> None:\n  yield from a", "a `def`"],
  ["@a.b(1)\nasync def f():\n  async with a as b, c: pass\n  async for x in y: pass", "a decorator"],
  ["with (open(a) as b, c as d,):\n  pass", "`with`"],
  [
    "match self.n:\n  case 1 | -2 | 3+4j: pass\n  case [a, *_] | P(x=a) if a: pass\n  case {'k': (1 as v), **r}: pass",
    "a complex number",
  ],
  ["import numpy as np, os.path", "an `import`"],
  ["from ..a import (b as c, d,)", "an `import`"],
  ["import math", "an `import`"],
  ['x = """two\nlines"""', "a multi-line string"],
  ["x = 1j", "a complex number"],
  ["x = self.n is not 1", "`is` with anything but None"],
  ["x = self.v @ self.v", "the operator `@`"],
  ["x = [1, 'a']", "a list that holds several kinds of thing"],
  ["x = self.v[::self.n]", "step"],
  ["global x", "`global`"],
  ["x = 1\ndel x", "`del`"],
  ["raise ValueError('no')", "`raise`"],
  ["x = np.sqrt(2)", "a call of `np.sqrt`"],
  ["x = math.gcd(4, 6)", "a call of `math.gcd`"],
  ["x = sys.maxsize", "the library `sys`"],
  ["x = '{}'.format(1)", "the method `format`"],
  ["x = 'a'\ny = x.upper()", "a call of `x.upper`"],
  ["x = 'abc'[0]", "an element of a string"],
  ["x = '%d' % 1", "formatting with `%`"],
  ["x = '-' * 3", "repeating a string"],
  ["x = int('3')", "`int` of a string"],
  ["x = f'{1:{2}}'", "a computed format spec"],
  ["print(*self.v)", "unpacking with `*`"],
];

const INVALID = [
  "x = ",
  "x = (1",
  "x = 1)",
  "x = [1, 2",
  "x = 'open",
  "1 = x",
  "f() += 1",
  "if self.n\n  pass",
  "if self.n:\npass",
  "x = 1\n  y = 2",
  "if self.n:\n    x = 1\n  y = 2",
  "if self.n:\n\tx = 1\n        y = 2",
  "if self.n: pass\nelse if 1: pass",
  "if self.n = 1: pass",
  "x = self.n && 1",
  "x = !self.n",
  "x = 010",
  "x = 1__0",
  "await wait(2ms)",
  "print 'a'",
  "print(a=1, 2)",
  "print(f'{self.n')",
  "print(f'}')",
  "print(f'{}')",
  "print('\\x4')",
  "break",
  "x = [i for i in]",
  "x = 1 if self.n",
  "try:\n  pass",
  "x = [1, 2]\ny = = 2",
  "x = $",
];

function check(body: string): { status: number | null; stderr: string } {
  return archec([
    "sim",
    temporaryModel(`component C { var n: int32  var v: int32[3]  fn main() ${fenced(body)} }\nsystem S { part c: C }`),
  ]);
}

test("python3 agrees on which of these texts are Python", () => {
  const script = `import json, sys, textwrap
def valid(body):
    try: return bool(compile("async def f():\\n" + textwrap.indent(body, " "), "body", "exec"))
    except SyntaxError: return False
print(json.dumps([body for body in json.load(sys.stdin) if valid(body)]))`;
  const valid = OUTSIDE.map(([body]) => body);
  expect(python3(["-c", script], [...valid, ...INVALID])).toEqual(valid);
});

test.each(OUTSIDE)("%j is listed as not simulated", (body, construct) => {
  const { status, stderr } = check(body);
  expect(stderr).toMatch(/model\.arche:[2-4]:\d+: not simulated: C\.main uses /);
  expect(stderr).toContain(construct);
  expect(status).toBe(0);
});

test.each(INVALID)("%j is an error with its place", (body) => {
  const { status, stderr } = check(body);
  expect(stderr).toMatch(/model\.arche:[2-4]:\d+: error: /);
  expect(status).toBe(2);
});

// Format 1 did not look into a body with a list, so a model with a slip in one has to go on loading.
test.each(["[a, *b] = unknown", "x = unknown + 1\nz = [x]"])("%j is listed as unable to run", (body) => {
  const { status, stderr } = check(body);
  expect(stderr).toMatch(/model\.arche:2:\d+: not simulated: C\.main cannot run: unknown name `unknown`/);
  expect(status).toBe(0);
});

// What the Send form makes of typed text.
import { expect, test } from "vitest";
import { readForm } from "../../player/src/controls/fields.ts";
import type { ValueType } from "../../web/src/view/index.ts";

const integer = (name, min, max): ValueType => ({ kind: "integer", name, min, max });
const uint64 = integer("uint64", "0", "18446744073709551615");
const int8 = integer("int8", "-128", "127");
const float: ValueType = { kind: "float", name: "float64" };
const duration: ValueType = { kind: "duration" };
const string: ValueType = { kind: "string" };
const bool: ValueType = { kind: "bool" };
const mode: ValueType = { kind: "enum", values: ["Idle", "Run"] };
const arrayOf = (element: ValueType, length = 13): ValueType => ({ kind: "array", length, element });
const pair = arrayOf(int8, 2);
const pose: ValueType = {
  kind: "record",
  fields: [
    { name: "x", type: float, range: [-1, 1] },
    { name: "tag", type: mode },
  ],
};

function read(type: ValueType, text: string): unknown {
  const { payload, problems } = readForm([{ name: "a", type }], { a: text });
  return problems.get("a") ?? payload.a;
}

test.each([
  [uint64, "18446744073709551615", "18446744073709551615"],
  [uint64, "0xFFFF_FFFF_FFFF_FFFE", "18446744073709551614"],
  [uint64, "9007199254740993", "9007199254740993"],
  [uint64, "1_000", 1000],
  [uint64, "1e3", 1000],
  [int8, "-0x10", -16],
  [int8, "0b101", 5],
  [float, "1_000.5", 1000.5],
  [float, "-1e-3", -0.001],
  [float, "0x10", 16],
  [duration, "20 ms", 2e7],
  [duration, "1_500us", 1.5e6],
  [duration, "1e-3s", 1e6],
  [duration, "9007199254740993ns", "9007199254740993"],
  [duration, "0", 0],
  [string, "a b", "a b"],
  [mode, "Run", "Run"],
  [bool, "true", true],
])("a field and an element both read %j %s", (type, text, value) => {
  expect(read(type, text)).toBe(value);
  expect(read(arrayOf(type), `${text}, ${text}`)).toEqual([value, value, ...Array(11).fill(expect.anything())]);
});

test.each([
  [int8, "128", "Give a number from -128 to 127."],
  [int8, "1e999999999", "Give a number from -128 to 127."],
  [int8, "1.5", "Give a whole number."],
  [int8, "1 2", "Give a whole number."],
  [float, "1e999", "Give a number, such as 1.5."],
  [duration, "20", "Give a time with its unit, such as 20 ms."],
  [duration, "0.5 ns", "Give a time with its unit, such as 20 ms."],
  [duration, "1e30 h", "Give a time of at most 292 years."],
])("a field and an element both refuse %j %s", (type, text, problem) => {
  expect(read(type, text)).toBe(problem);
  expect(read(arrayOf(type), `0, ${text}`)).toBe(`a[1]: ${problem}`);
});

test.each([
  [int8, "", [0]],
  [int8, "[]", [0]],
  [int8, " [1, 2,] ", [1, 2, 0]],
  [mode, 'Mode.Run, "Run", Idle', ["Run", "Run", "Idle"]],
  [string, '"a, b", c]d, "\\u00e9\\"", ""', ["a, b", "c]d", 'é"', ""]],
  [
    pair,
    "[1, 2], [0x3]",
    [
      [1, 2],
      [3, 0],
      [0, 0],
    ],
  ],
  [
    pair,
    "[1, 2]",
    [
      [1, 2],
      [0, 0],
    ],
  ],
  [
    pair,
    "[[1, 2], [3, 4]]",
    [
      [1, 2],
      [3, 4],
    ],
  ],
  [
    pose,
    'Pose { x: 1 }, { "tag": "Run" }',
    [
      { x: 1, tag: "Idle" },
      { x: 0, tag: "Run" },
    ],
  ],
  [uint64, '["18446744073709551615", 1.0]', ["18446744073709551615", 1]],
  [duration, '[20000000, "1s", null]', [2e7, 1e9, 0]],
  [float, '["NaN", "-Infinity"]', ["NaN", "-Infinity"]],
])("a list of %j reads %s", (type, text, start) => {
  const values = read(arrayOf(type), text) as unknown[];
  expect([values.length, values.slice(0, start.length)]).toEqual([13, start]);
});

test.each([
  [int8, "1,,2", "a[1]: Give a value."],
  [int8, "[1, 2", "Close it with ]."],
  [int8, "[1] 2", "Put nothing after the closing bracket."],
  [int8, "0,".repeat(14), "Give at most 13 values."],
  [mode, "Run, Walk", "a[1]: Give one of Idle, Run."],
  [bool, "true, 1", "a[1]: Give true or false."],
  [string, 'a, "b', 'a[1]: Close the string with ".'],
  [string, '"a" "b"', "a[0]: Put a comma after it."],
  [string, '"\\q"', "a[0]: Write a backslash in a string as \\\\."],
  [pair, "[1, 2], [3, 400]", "a[1][1]: Give a number from -128 to 127."],
  [pair, "[1, 2, 3]", "a[0]: Give at most 2 values."],
  [pair, "1, 2", "a[0]: Give its values in brackets, such as [1, 2]."],
  [pose, "{}, { x: 2 }", "a[1].x: Give a number from -1 to 1."],
  [pose, "{ z: 2 }", "a[0]: Name one of its fields, then a colon: x, tag."],
  [pose, "{ x: 1, x: 0 }", "a[0]: Give x only once."],
  [pose, "1", "a[0]: Give its fields in braces, such as { x: … }."],
])("a list of %j refuses %s", (type, text, problem) => {
  expect(read(arrayOf(type), text)).toBe(problem);
});

test("a choice that an edited enum has lost starts afresh", () => {
  expect(read(mode, "Service")).toBe("Idle");
});

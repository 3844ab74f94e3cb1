// The functions that a body is given unless the model has its own of that name. engine/compile/code/typescript/bindings.cpp
// lists their names too.
import { requireNumber } from "./arguments.ts";
import { assert } from "./assertions.ts";
import { clocks } from "./clocks.ts";
import { Ask, ask } from "./engine.ts";
import { listening } from "./listening.ts";
import { model, TYPE, type Type } from "./model.ts";
import { statisticHandles } from "./self.ts";
import { describe } from "./values.ts";

function listOf(list: unknown, user: string): unknown[] {
  if (Array.isArray(list)) return list;
  throw new TypeError(`${user} takes a list, not ${describe(list)}`);
}

function pop(list: unknown): unknown {
  if (listOf(list, "pop").length > 0) return (list as unknown[]).shift();
  throw new RangeError("the list is empty, so there is nothing to pop; test its length first");
}

function clear(cleared: unknown): void {
  const statistic = statisticHandles.get(cleared as object);
  if (statistic) ask(Ask.Forget, statistic.index);
  else listOf(cleared, "clear").length = 0;
}

/** An enum's value is only its name, so where two enums give that different numbers, the enum must be given too. */
function int(value: unknown, enumeration?: unknown): number {
  if (typeof value !== "string")
    return Math.trunc(typeof value === "boolean" ? Number(value) : requireNumber(value, "int"));
  const given = (enumeration as { [TYPE]?: Type } | undefined)?.[TYPE];
  const numbers = new Set<number>();
  for (const { values, numbers: own } of given ? [given] : model.types) {
    const position = values.indexOf(value);
    if (position >= 0) numbers.add(own?.[position] ?? position);
  }
  if (numbers.size === 1) return [...numbers][0] as number;
  throw new TypeError(
    numbers.size === 0
      ? `int takes a number or an enum's value, not ${describe(value)}`
      : `several enums have ${value}; write int(x, Enum)`,
  );
}

/** Reads the bits from `high` down to `low`, or gives the value with `field` in their place. */
function bits(value: unknown, high: unknown, low: unknown = high, field?: unknown): number | bigint {
  const [whole, top, bottom, put] = [value, high, low, field ?? 0].map((given) =>
    typeof given === "bigint" ? given : BigInt(int(given)),
  ) as [bigint, bigint, bigint, bigint];
  if (bottom < 0n || top < bottom || top > 63n)
    throw new RangeError("bits takes a value, its highest bit and its lowest, from 63 down to 0");
  const mask = ((1n << (top - bottom + 1n)) - 1n) << bottom;
  const result = field === undefined ? (whole & mask) >> bottom : (whole & ~mask) | ((put << bottom) & mask);
  return Number.isSafeInteger(Number(result)) ? Number(result) : result;
}

function observe(statistic: unknown, value: unknown): void {
  const handle = statisticHandles.get(statistic as object);
  if (!handle) throw new TypeError(`observe takes a statistic, as in self.delay, not ${describe(statistic)}`);
  if (handle.isOverTime)
    throw new TypeError("an average over time follows its expression by itself; leave this out, or its `of`");
  ask(Ask.Observe, handle.index, requireNumber(typeof value === "boolean" ? Number(value) : value, "observe"));
}

/** In the order of `random::Distribution`. */
const draws = ["randint", "uniform", "exponential", "lognormal"].map((name, distribution) => {
  const draw = (first: unknown, second: unknown = name === "exponential" ? first : undefined): number => {
    const [x, y] = [requireNumber(first, name), requireNumber(second, name)];
    if (distribution === 0 && !(Number.isInteger(x) && Number.isInteger(y)))
      throw new TypeError("randint takes whole numbers");
    const drawn = ask(Ask.Draw, distribution, x, y);
    if (typeof drawn === "string") throw new RangeError(drawn);
    return drawn;
  };
  return [name, draw];
});

export const builtIns: Record<string, unknown> = {
  assert,
  bits,
  int,
  len: (value: unknown) => (typeof value === "string" ? [...value] : listOf(value, "len")).length,
  push: (list: unknown, element: unknown) => void listOf(list, "push").push(element),
  pop,
  clear,
};

/** A top-level function has none of these. */
export const ofParts: Record<string, unknown> = { ...listening, ...clocks, ...Object.fromEntries(draws), observe };

// Reads one number, time, flag, enum value or string, as the language spells it.

import { type FieldView, parseDuration, type Value } from "../../../web/src/view/index.ts";

/** What is wrong with what was typed, and how to put it right. */
export class Problem extends Error {}

const FLOAT32_MAX = 3.4028234663852886e38;
const LONGEST_DURATION = 2n ** 63n - 1n;
const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const IN_OTHER_BASE = /^([+-]?)(0x[\da-f]+|0b[01]+)$/i;
/** No type holds more digits, and a larger power of ten would take long to work out. */
const MOST_PLACES = 400;

export function refuse(problem: string): never {
  throw new Problem(problem);
}

/** The range that was written, or the type's. */
export function rangeText({ type, range }: FieldView): string {
  if (range) return `${range[0]} to ${range[1]}`;
  return type.kind === "integer" ? `${type.min} to ${type.max}` : "";
}

export function readScalar(field: FieldView, text: string): Value {
  const { type } = field;
  const word = text.trim();
  switch (type.kind) {
    case "bool":
      return word === "true" || (word === "false" ? false : refuse("Give true or false."));
    case "enum": {
      const value = word.replace(/^[\p{L}_][\p{L}\p{N}_]*\./u, "");
      return type.values.includes(value) ? value : refuse(`Give one of ${type.values.join(", ")}.`);
    }
    case "duration":
      return readDuration(word);
    case "integer":
      return readInteger(field, word, BigInt(type.min), BigInt(type.max));
    case "float":
      return readFloat(field, word, type.name === "float32" ? FLOAT32_MAX : Number.MAX_VALUE);
    default:
      return text;
  }
}

export function readNumber(text: string): number | null {
  const digits = withoutSeparators(text.trim());
  const value = Number(DECIMAL.test(digits) ? digits : (wholeNumber(digits) ?? Number.NaN));
  return Number.isFinite(value) ? value : null;
}

/** In nanoseconds. Null unless it has a unit and is a whole number of them. */
export function readTime(text: string): bigint | null {
  const word = text.trim();
  const [, amount = word, unit = ""] = /^(.*[\d._])\s*(\p{L}+)$/u.exec(word) ?? [];
  if (unit === "") return wholeNumber(amount) === 0n ? 0n : null;
  const scale = parseDuration(`1${unit}`);
  return scale === null ? null : wholeNumber(amount, BigInt(scale));
}

function withoutSeparators(number: string): string {
  return /^[+-]?\d/.test(number) ? number.replaceAll("_", "") : number;
}

/** The number times `scale`, with no rounding. Null unless that is whole. */
function wholeNumber(text: string, scale = 1n): bigint | null {
  const number = withoutSeparators(text);
  const [, sign, whole, fraction = "", exponent = "0"] = IN_OTHER_BASE.exec(number) ?? DECIMAL.exec(number) ?? [];
  const places = Math.min(Math.max(Number(exponent) - fraction.length, -MOST_PLACES), MOST_PLACES);
  if (whole === undefined) return null;
  const scaled = BigInt(whole + fraction) * (sign === "-" ? -scale : scale);
  const power = 10n ** BigInt(Math.abs(places));
  if (places >= 0) return scaled * power;
  return scaled % power === 0n ? scaled / power : null;
}

/** What a number cannot hold goes to the engine as text. */
function exactly(value: bigint): Value {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

function readDuration(text: string): Value {
  const value = readTime(text) ?? refuse("Give a time with its unit, such as 20 ms.");
  if (value > LONGEST_DURATION || value < -LONGEST_DURATION) refuse("Give a time of at most 292 years.");
  return exactly(value);
}

function readInteger(field: FieldView, text: string, min: bigint, max: bigint): Value {
  const value = wholeNumber(text) ?? refuse("Give a whole number.");
  const [low, high] = field.range ?? [min, max];
  if (value < low || value > high || value < min || value > max) refuse(`Give a number from ${rangeText(field)}.`);
  return exactly(value);
}

function readFloat(field: FieldView, text: string, max: number): number {
  const value = readNumber(text) ?? refuse("Give a number, such as 1.5.");
  if (field.range && (value < field.range[0] || value > field.range[1]))
    refuse(`Give a number from ${rangeText(field)}.`);
  return Math.abs(value) > max ? refuse("That is too large for its type.") : value;
}

// What a form's fields start with, and whether what was typed into them may be sent.

import {
  type FieldView,
  type Payload,
  parseDuration,
  type Value,
  type ValueType,
} from "../../../web/src/view/index.ts";

/** What each control holds, by its path: `to.x`, `gains[2]`. */
export type Entries = Record<string, string>;

export interface Reading {
  payload: Payload;
  problems: Map<string, string>;
}

/** An array longer than this is typed as one list, not one control for each element. */
export const MAX_ARRAY_CONTROLS = 12;
const FLOAT32_MAX = 3.4028234663852886e38;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function elementField(field: FieldView, element: ValueType, index: number): FieldView {
  return { ...field, name: `[${index}]`, type: element };
}

export function firstEntry({ type, range }: FieldView): string {
  if (type.kind === "bool") return "false";
  if (type.kind === "enum") return type.values[0] ?? "";
  if (type.kind === "duration") return "0 s";
  if (type.kind !== "integer" && type.kind !== "float") return "";
  const nearestZero = range ? Math.min(Math.max(0, range[0]), range[1]) : 0;
  return String(type.kind === "integer" ? Math.ceil(nearestZero) : nearestZero);
}

/** The range that was written, or the type's. */
export function rangeText({ type, range }: FieldView): string {
  if (range) return `${range[0]} to ${range[1]}`;
  return type.kind === "integer" ? `${type.min} to ${type.max}` : "";
}

export function readForm(fields: FieldView[], entries: Entries): Reading {
  const problems = new Map<string, string>();
  const readRecord = (members: FieldView[], prefix: string): Payload =>
    Object.fromEntries(members.map((field) => [field.name, read(field, prefix + field.name)]));

  function read(field: FieldView, path: string): Value {
    const { type } = field;
    if (type.kind === "record") return readRecord(type.fields, `${path}.`);
    if (type.kind === "array" && type.length <= MAX_ARRAY_CONTROLS) {
      return Array.from({ length: type.length }, (_, at) =>
        read(elementField(field, type.element, at), `${path}[${at}]`),
      );
    }
    try {
      return readEntry(field, Object.hasOwn(entries, path) ? (entries[path] ?? "") : firstEntry(field));
    } catch (error) {
      problems.set(path, (error as Error).message);
      return 0;
    }
  }

  return { payload: readRecord(fields, ""), problems };
}

function readEntry(field: FieldView, text: string): Value {
  const { type } = field;
  switch (type.kind) {
    case "bool":
      return text === "true";
    case "duration":
      return parseDuration(text) ?? refuse("Give a time with its unit, such as 20 ms.");
    case "integer":
      return readInteger(field, text.trim(), BigInt(type.min), BigInt(type.max));
    case "float":
      return readFloat(field, text, type.name === "float32" ? FLOAT32_MAX : Number.MAX_VALUE);
    case "array":
      return readList(field, type.element, type.length, text);
    default:
      return text;
  }
}

function refuse(problem: string): never {
  throw new Error(problem);
}

function readInteger(field: FieldView, text: string, min: bigint, max: bigint): Value {
  if (!/^([+-]?\d+|0x[\da-f]+)$/i.test(text)) refuse("Give a whole number.");
  const value = BigInt(text);
  const [low, high] = field.range ?? [min, max];
  if (value < low || value > high || value < min || value > max) refuse(`Give a number from ${rangeText(field)}.`);
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

export function readNumber(text: string): number | null {
  return NUMBER.test(text.trim()) && Number.isFinite(Number(text)) ? Number(text) : null;
}

function readFloat(field: FieldView, text: string, max: number): number {
  const value = readNumber(text) ?? refuse("Give a number, such as 1.5.");
  if (field.range && (value < field.range[0] || value > field.range[1]))
    refuse(`Give a number from ${rangeText(field)}.`);
  return Math.abs(value) > max ? refuse("That is too large for its type.") : value;
}

function readList(field: FieldView, element: ValueType, length: number, text: string): Value {
  let items: Value[];
  try {
    items = JSON.parse(`[${text.trim().replace(/^\[(.*)\]$/s, "$1")}]`);
  } catch {
    refuse("Give values separated by commas.");
  }
  if (items.length > length) refuse(`Give at most ${length} values.`);
  const numeric = element.kind === "integer" || element.kind === "float";
  const checked = items.map((item) => (numeric ? readEntry({ ...field, type: element }, String(item)) : item));
  return Array.from({ length }, (_, index) => checked[index] ?? zeroOf(element));
}

function zeroOf(type: ValueType): Value {
  return readForm([{ name: "zero", type }], {}).payload.zero ?? 0;
}

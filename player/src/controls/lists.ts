// Reads an array or a list that is typed as one line: `1, 0x10`, `[Run, Idle]`, `Pose { x: 1 }, { "x": 2 }`. The type guides the
// reading, and each scalar in the line is read as a field of its own would be.

import type { FieldView, Payload, Value, ValueType } from "../../../web/src/view/index.ts";
import { Problem, readScalar, refuse } from "./scalars.ts";

const QUOTED = /"(?:[^"\\]|\\.)*"/y;
const RECORD_START = /[\p{L}\p{N}_]*\s*\{/uy;
const FIELD_NAME = /"?[\p{L}\p{N}_]+"?\s*:/uy;
/** A scalar with no quotes runs to the next comma, or to the bracket that closes what holds it. */
const BARE = { "": /[^,]*/y, "]": /[^,\]]*/y, "}": /[^,}]*/y };

/** The line itself is closed by nothing. */
type Closer = keyof typeof BARE;

/** Whatever the line leaves out of an array or a record gets its `firstValue`. A `Problem` names the element at fault. */
export function readList(field: FieldView, path: string, text: string, firstValue: (field: FieldView) => Value): Value {
  const line = text.trim();
  let at = 0;
  let place = path;
  const isJson = line.startsWith("[") && parsed(line) !== undefined;

  function take(token: string | RegExp): string | null {
    while (/\s/.test(line[at] ?? "")) at++;
    let found: string | undefined;
    if (typeof token === "string") {
      found = (token === "" ? at === line.length : line.startsWith(token, at)) ? token : undefined;
    } else {
      token.lastIndex = at;
      found = token.exec(line)?.[0];
    }
    at += found?.length ?? 0;
    return found ?? null;
  }

  function items(name: string, closer: Closer, readItem: () => void): void {
    while (take(closer) === null) {
      place = name;
      if (at === line.length) refuse(`Close it with ${closer}.`);
      readItem();
      if (take(",") !== null) continue;
      if (take(closer) !== null) return;
      if (at < line.length) refuse("Put a comma after it.");
    }
  }

  function array(whole: FieldView, name: string, closer: Closer): Value {
    const { length, element: type } = whole.type as Extract<ValueType, { element: ValueType }>;
    const element = { ...whole, type };
    const values: Value[] = [];
    items(name, closer, () => {
      if (values.length === length) refuse(`Give at most ${length} values.`);
      values.push(value(element, `${name}[${values.length}]`, closer));
    });
    return whole.type.kind === "list" ? values : values.concat(Array(length - values.length).fill(firstValue(element)));
  }

  function record(whole: FieldView, fields: FieldView[], name: string): Value {
    const given = new Map<string, Value>();
    if (take(RECORD_START) === null) refuse(`Give its fields in braces, such as { ${fields[0]?.name}: … }.`);
    items(name, "}", () => {
      const key = take(FIELD_NAME)?.replace(/["\s:]/g, "");
      const member = fields.find((candidate) => candidate.name === key);
      if (!member) refuse(`Name one of its fields, then a colon: ${fields.map((known) => known.name).join(", ")}.`);
      if (given.has(member.name)) refuse(`Give ${key} only once.`);
      given.set(member.name, value(member, `${name}.${key}`, "}"));
    });
    return { ...(firstValue(whole) as Payload), ...Object.fromEntries(given) };
  }

  function scalar(wanted: FieldView, closer: Closer): Value {
    const { kind } = wanted.type;
    const quoted = take(QUOTED);
    if (quoted === null && line[at] === '"') refuse('Close the string with ".');
    const word = quoted === null ? take(BARE[closer])?.trim() || refuse("Give a value.") : parsed(quoted);
    if (typeof word !== "string") refuse("Write a backslash in a string as \\\\.");
    // JSON has spellings of its own, as saved inputs show: a duration is in nanoseconds, and NaN is a string.
    if (kind === "duration" && isJson && /\d$/.test(word)) return readScalar(wanted, `${word} ns`);
    if (kind === "float" && quoted !== null && !wanted.range && /^(NaN|-?Infinity)$/.test(word)) return word;
    return readScalar(wanted, word);
  }

  function value(wanted: FieldView, name: string, closer: Closer): Value {
    const { type } = wanted;
    place = name;
    let result: Value;
    if (isJson && take("null") !== null) result = firstValue(wanted);
    else if (type.kind === "record") result = record(wanted, type.fields, name);
    else if (!("element" in type)) result = scalar(wanted, closer);
    else
      result = take("[") === null ? refuse("Give its values in brackets, such as [1, 2].") : array(wanted, name, "]");
    place = name;
    return result;
  }

  try {
    if (!hasOuterBrackets(field, line)) return array(field, path, "");
    const values = value(field, path, "");
    return take("") === null ? refuse("Put nothing after the closing bracket.") : values;
  } catch (error) {
    throw error instanceof Problem && place !== path ? new Problem(`${place}: ${error.message}`) : error;
  }
}

/** For an array of arrays, `[1, 2]` is the first element and `[[1, 2]]` is the whole. */
function hasOuterBrackets({ type }: FieldView, line: string): boolean {
  let rest = line;
  for (let inner = type; "element" in inner; inner = inner.element) {
    if (!rest.startsWith("[")) return /^\[\s*(null|\]$)/.test(line);
    rest = rest.slice(1).trimStart();
  }
  return true;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

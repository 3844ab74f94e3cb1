// What a form's fields start with, and whether what was typed into them may be sent.

import type { FieldView, Payload, Value, ValueType } from "../../../web/src/view/index.ts";
import { readList } from "./lists.ts";
import { Problem, readScalar } from "./scalars.ts";

/** What each control holds, by its path: `to.x`, `gains[2]`. */
export type Entries = Record<string, string>;

export interface Reading {
  payload: Payload;
  problems: Map<string, string>;
}

/** An array longer than this is typed as one list, not one control for each element. */
export const MAX_ARRAY_CONTROLS = 12;

export function elementField(field: FieldView, element: ValueType, index: number): FieldView {
  return { ...field, name: `[${index}]`, type: element };
}

function firstEntry({ type, range }: FieldView): string {
  if (type.kind === "bool") return "false";
  if (type.kind === "enum") return type.values[0] ?? "";
  if (type.kind === "duration") return "0 s";
  if (type.kind !== "integer" && type.kind !== "float") return "";
  const nearestZero = range ? Math.min(Math.max(0, range[0]), range[1]) : 0;
  return String(type.kind === "integer" ? Math.ceil(nearestZero) : nearestZero);
}

/** A checkbox or a menu cannot show what was typed before its type was edited, and starts afresh. */
export function entryOf(field: FieldView, path: string, entries: Entries): string {
  const { type } = field;
  const typed = Object.hasOwn(entries, path) ? entries[path] : undefined;
  const choices = type.kind === "enum" ? type.values : type.kind === "bool" ? ["false", "true"] : null;
  return typed === undefined || choices?.includes(typed) === false ? firstEntry(field) : typed;
}

function firstValue(field: FieldView): Value {
  return readForm([field], {}).payload[field.name] ?? 0;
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
      const text = entryOf(field, path, entries);
      return "element" in type ? readList(field, path, text, firstValue) : readScalar(field, text);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      problems.set(path, error.message);
      return 0;
    }
  }

  return { payload: readRecord(fields, ""), problems };
}

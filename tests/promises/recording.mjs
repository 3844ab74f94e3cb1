// The compact form of a result, and how a later build's result is held against it.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

const path = new URL("recorded.jsonl", import.meta.url);
const LONGEST_LIST = 12;
const SHOWN = 3;

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
const kindOf = (item) => item.kind ?? item.op ?? "";

/** A long list as its length, its first items, and a digest of the `fields` that each kind of item has. */
function summary(list, fields, first) {
  const known = list.map((item) => (isObject(item) ? fields[kindOf(item)]?.map((key) => item[key]) : item));
  const digest = createHash("sha256").update(JSON.stringify(known)).digest("hex").slice(0, 16);
  return { $length: list.length, first, fields, digest };
}

/** What is recorded of a result. */
export function condense(value) {
  if (isObject(value)) return mapValues(value, condense);
  if (!Array.isArray(value)) return value;
  if (value.length <= LONGEST_LIST) return value.map(condense);
  const fields = {};
  for (const item of value.filter(isObject)) {
    fields[kindOf(item)] = [...new Set([...(fields[kindOf(item)] ?? []), ...Object.keys(item)])];
  }
  return summary(value, fields, value.slice(0, SHOWN).map(condense));
}

/** A result without the keys that its recording lacks. It equals the recording unless something went or changed. */
export function withoutAdditions(value, recorded) {
  if (Array.isArray(value) && recorded?.$length !== undefined) {
    return summary(value, recorded.fields, withoutAdditions(value.slice(0, SHOWN), recorded.first));
  }
  if (Array.isArray(value)) return value.map((item, index) => withoutAdditions(item, recorded?.[index]));
  if (!isObject(value) || !isObject(recorded)) return value;
  return mapValues(recorded, (inner, key) => withoutAdditions(value[key], inner));
}

/** The recordings by name. The file has a line for each. */
export function readRecordings() {
  const lines = readFileSync(path, "utf8").split("\n");
  return Object.fromEntries(lines.filter(Boolean).map((line) => JSON.parse(line)));
}

export function writeRecordings(recordings) {
  const lines = Object.entries(recordings).map((entry) => `${JSON.stringify(entry)}\n`);
  writeFileSync(path, lines.join(""));
}

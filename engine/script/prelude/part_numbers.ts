// The quick ways to a part's data, which translator/part_data.ts writes into a body.
import { Ask, host } from "./engine.ts";

/**
 * The time, and then the running part's shared numbers (engine/program/shared_variables.h). The engine fills it for each turn, and
 * takes back what has changed.
 */
export const part = { numbers: new Float64Array() };

export function now(): number {
  return part.numbers[0] as number;
}

type Arrays = Record<string, Record<PropertyKey, unknown>>;

export function element(self: Arrays, name: string, variable: number, length: number, key: PropertyKey): unknown {
  if (typeof key === "number" && key >>> 0 === key && key < length) {
    const scalar = host.request(Ask.Read, variable, key, 0);
    if (typeof scalar === "number") return scalar;
  }
  return self[name]?.[key];
}

export function setElement(
  self: Arrays,
  name: string,
  variable: number,
  length: number,
  key: PropertyKey,
  value: unknown,
) {
  if (typeof key === "number" && key >>> 0 === key && key < length && typeof value === "number" && value - value === 0)
    host.request(Ask.Write, variable, key, value);
  else (self[name] as Arrays[string])[key] = value;
  return value;
}

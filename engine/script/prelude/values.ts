// Values on their way between JavaScript and the model's types.
import type { Scalar } from "./engine.ts";
import { type Type, typeAt } from "./model.ts";

/** A record knows its type through this, so that `send` can tell which message it is. */
export const TYPE = Symbol("type");

export function branded<T extends object>(value: T, type: Type): T {
  return Object.defineProperty(value, TYPE, { value: type });
}

export function isScalar(type: Type): boolean {
  return type.kind !== "record" && type.kind !== "array";
}

/** As a log shows it. */
export function show(value: unknown): string {
  if (typeof value !== "object" || value === null || value instanceof Error || value instanceof RegExp) {
    return String(value);
  }
  if (!Array.isArray(value) && (value.toString ?? Object.prototype.toString) !== Object.prototype.toString) {
    return String(value);
  }
  try {
    return JSON.stringify(value, (_, item: unknown) => {
      if (item instanceof Map || item instanceof Set) return [...item];
      return typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item)) ? String(item) : item;
    });
  } catch (error) {
    if (error instanceof TypeError) return "[an object that holds itself]";
    throw error;
  }
}

export function describe(value: unknown): string {
  if (value instanceof Promise) return "a promise, which needs its `await`";
  if (typeof value === "function") return "a function";
  const text = typeof value === "string" ? JSON.stringify(value) : show(value);
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}

export function choices(names: string[]): string {
  if (names.length === 0) return "";
  return `; it has ${names.slice(0, 12).join(", ")}${names.length > 12 ? " and more" : ""}`;
}

export function fromScalar(type: Type, scalar: Scalar): unknown {
  if (type.kind === "bool") return scalar !== 0;
  if (type.kind === "enum") return type.values[scalar as number];
  return typeof scalar === "string" && type.kind !== "string" ? BigInt(scalar) : scalar;
}

/** Builds a value from its scalars. `seal` is applied to each record and array in it. */
export function build(type: Type, next: (type: Type) => Scalar, seal = (value: object): object => value): unknown {
  if (isScalar(type)) return fromScalar(type, next(type));
  if (type.kind === "array") return seal(Array.from({ length: type.length }, () => build(typeAt(type.element), next, seal)));
  const fields = type.fields.map((field) => [field.name, build(typeAt(field.type), next, seal)]);
  return seal(branded(Object.fromEntries(fields), type));
}

export function zero(type: Type): unknown {
  return build(type, ({ kind }) => (kind === "string" ? "" : 0));
}

function wrong(name: string, wanted: string, value: unknown): TypeError {
  return new TypeError(`${name} must be ${wanted}, not ${describe(value)}`);
}

/** The engine truncates, wraps and rounds it. */
export function toScalar(type: Type, value: unknown, name: string): Scalar {
  if (value instanceof Promise) throw wrong(name, `a value`, value);
  if (type.kind === "bool") return value ? 1 : 0;
  if (type.kind === "string") {
    if (value === undefined || value === null) throw wrong(name, "a string", value);
    return show(value);
  }
  if (type.kind === "enum") {
    const position = type.values.indexOf(value as string);
    if (position < 0) throw wrong(name, `one of ${type.values.join(", ")}`, value);
    return position;
  }
  if (typeof value === "bigint") return type.kind === "float" ? Number(value) : String(BigInt.asIntN(64, value));
  if (typeof value === "boolean") return Number(value);
  if (typeof value !== "number") throw wrong(name, "a number", value);
  if (type.kind !== "float" && !Number.isFinite(value)) throw new RangeError(`${value} cannot be stored in an integer`);
  return value;
}

function requireFields(type: Type, value: unknown, name: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value) || value instanceof Promise) {
    throw wrong(name, `an object with the fields of ${type.name}`, value);
  }
  const unknown = Object.keys(value).find((key) => !type.fields.some((field) => field.name === key));
  if (unknown === undefined) return value as Record<string, unknown>;
  throw new TypeError(`${type.name} has no field \`${unknown}\`${choices(type.fields.map((field) => field.name))}`);
}

/** A field that is left out is zero. */
export function complete(type: Type, value: unknown, name: string): object {
  const given = requireFields(type, value, name);
  const fields = type.fields.map((field) => {
    const isGiven = Object.hasOwn(given, field.name) || (field.name in given && !(field.name in Object.prototype));
    return [field.name, isGiven ? given[field.name] : zero(typeAt(field.type))];
  });
  return Object.fromEntries(fields);
}

/** Appends a value's scalars to `scalars`. `name` is what an error calls it. */
export function flatten(type: Type, value: unknown, name: string, scalars: Scalar[] = []): Scalar[] {
  if (isScalar(type)) {
    scalars.push(toScalar(type, value, name));
  } else if (type.kind === "record") {
    const record = complete(type, value, name) as Record<string, unknown>;
    for (const field of type.fields) flatten(typeAt(field.type), record[field.name], `${name}.${field.name}`, scalars);
  } else {
    const array = value as ArrayLike<unknown>;
    const isArray = Array.isArray(value) || ArrayBuffer.isView(value);
    if (!isArray || array.length !== type.length) throw wrong(name, `an array of ${type.length}`, value);
    for (let i = 0; i < type.length; i++) flatten(typeAt(type.element), array[i], `${name}[${i}]`, scalars);
  }
  return scalars;
}

// Values on their way between JavaScript and the model's types. Every call and branch here takes from a body's budget,
// and QuickJS inlines nothing, so the common case of a plain number comes first and in line.
import type { Scalar } from "./engine.ts";
import { type Field, model, TYPE, type Type, typeAt } from "./model.ts";

// Taken before the budget's count is put around it, which would take longer than the call.
const { keys } = Object;

export function branded<T extends object>(value: T, type: Type): T {
  return Object.defineProperty(value, TYPE, { value: type });
}

export function prepareTypes(): void {
  for (const type of model.types) {
    type.isScalar = type.kind !== "record" && type.kind !== "array" && type.kind !== "list";
    const inner = type.element < 0 ? type.fields.map((field) => field.type) : [type.element];
    type.holdsList = type.kind === "list" || inner.some((index) => typeAt(index).holdsList);
    type.isNumber = type.kind === "integer" || type.kind === "float" || type.kind === "duration";
    type.blank = { ...Object.fromEntries(type.fields.map(({ name }) => [name, undefined])), [TYPE]: type };
  }
}

/** As a log shows it. */
export function show(value: unknown): string {
  if (typeof value === "function" && Reflect.get(value, TYPE)?.kind === "enum") return JSON.stringify({ ...value });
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
  if (type.isNumber) return typeof scalar === "number" ? scalar : BigInt(scalar);
  if (type.kind === "bool") return scalar !== 0;
  return type.kind === "enum" ? type.values[scalar as number] : scalar;
}

/** Builds a value from its scalars. `seal` is applied to each record and array in it. */
export function build(type: Type, next: (type: Type) => Scalar, seal?: (value: object) => object): unknown {
  if (type.isScalar) return fromScalar(type, next(type));
  const { fields } = type;
  const length = type.kind === "list" ? (next(type) as number) : type.length;
  const whole = (type.kind === "record" ? { ...type.blank } : []) as Record<string | number, unknown>;
  for (let i = 0; i < length; i++) whole[i] = build(typeAt(type.element), next, seal);
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i] as Field;
    const inner = model.types[field.type] as Type;
    const item = inner.isNumber ? next(inner) : build(inner, next, seal);
    whole[field.name] = inner.isNumber && typeof item !== "number" ? BigInt(item as string) : item;
  }
  return seal ? seal(whole) : whole;
}

const zeroScalar = ({ kind }: Type): Scalar => (kind === "string" ? "" : 0);

export function zero(type: Type): unknown {
  return type.isNumber ? 0 : build(type, zeroScalar);
}

function wrong(name: string, wanted: string, value: unknown): TypeError {
  return new TypeError(`${name} must be ${wanted}, not ${describe(value)}`);
}

/** The engine truncates, wraps and rounds it. */
export function toScalar(type: Type, value: unknown, name: string): Scalar {
  if (type.isNumber && Number.isFinite(value)) return value as number;
  if (value instanceof Promise) throw wrong(name, "a value", value);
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
  if (type.kind !== "float") throw new RangeError(`${value} cannot be stored in an integer`);
  return value;
}

/** A new record with these fields. One that is left out is zero. */
export function complete(type: Type, value: unknown, name: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value) || value instanceof Promise) {
    throw wrong(name, `an object with the fields of ${type.name}`, value);
  }
  const { fields, blank } = type;
  const record: Record<string, unknown> = { ...blank, ...value, [TYPE]: type };
  if (keys(record).length > fields.length) {
    const unknown = Object.keys(record).find((key) => !Object.hasOwn(blank, key));
    throw new TypeError(`${type.name} has no field \`${unknown}\`${choices(Object.keys(blank))}`);
  }
  for (let i = 0; i < fields.length; i++) {
    const { name: key, type: inner } = fields[i] as Field;
    if (record[key] !== undefined) continue;
    // A class may give it by a getter.
    const isGiven = key in value && !(key in Object.prototype);
    record[key] = isGiven ? (value as Record<string, unknown>)[key] : zero(model.types[inner] as Type);
  }
  return record;
}

/** Appends a value's scalars to `scalars`. `name` is what an error calls it. */
export function flatten(type: Type, value: unknown, name: string, scalars: Scalar[] = []): Scalar[] {
  if (type.isScalar) {
    scalars.push(toScalar(type, value, name));
  } else if (type.kind === "record") {
    const record = complete(type, value, name);
    for (let i = 0; i < type.fields.length; i++) {
      const field = type.fields[i] as Field;
      const inner = model.types[field.type] as Type;
      const item = record[field.name];
      if (inner.isNumber && Number.isFinite(item)) scalars[scalars.length] = item as number;
      else flatten(inner, item, `${name}.${field.name}`, scalars);
    }
  } else {
    const array = value as ArrayLike<unknown>;
    const isArray = Array.isArray(value) || ArrayBuffer.isView(value);
    const isList = type.kind === "list";
    if (!isArray || (isList ? array.length > type.length : array.length !== type.length))
      throw wrong(name, `an array of ${isList ? "at most " : ""}${type.length}`, value);
    const inner = typeAt(type.element);
    const { length } = array;
    for (let i = 0; i < length; i++) {
      const item = array[i];
      if (inner.isNumber && Number.isFinite(item)) scalars[scalars.length] = item as number;
      else flatten(inner, item, `${name}[${i}]`, scalars);
    }
    if (isList) scalars.push(length);
  }
  return scalars;
}

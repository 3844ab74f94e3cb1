// The budget's count of what built-ins do. QuickJS counts a call of one once, however long its array or its text, so a
// loop around `indexOf` could run for hours. Those that call back for each element are counted by those calls.
import { Ask, fail, host, stackTrace } from "./engine.ts";

// In units of the budget, for each element or character. They keep to about the same time a unit.
const MOVE = 1 / 1024;
const SCAN = 1 / 16;
const VISIT = 1 / 2;

// Asking the engine takes longer than most calls do.
const REPORTED_UNITS = 2048;
// No array that fits in the memory is longer, so such a one is all holes, and one call could outlast the budget.
const LONGEST_FULL_ARRAY = 2 ** 24;

type Sized = { length: number };
type Method = (this: never, ...values: never[]) => unknown;
/** Gives the units that a call took. */
type Cost = (subject: Sized, result: never, first: never, second: never) => number;

let owed = 0;

/** `bytes` are about to be allocated, which the page's host wants to know. */
function spend(units: number, bytes = 0): void {
  if (units > 0) owed += units;
  if (owed < REPORTED_UNITS) return;
  const reported = owed;
  owed = 0;
  try {
    host.request(Ask.Work, reported, bytes, 0);
  } catch (stopped) {
    fail("", stackTrace());
    throw stopped;
  }
}

/** `...values` copies without a call or a branch. */
export function spread<T extends Partial<Sized & { size: number }> | undefined>(values: T): T {
  spend(Array.isArray(values) ? values.length * SCAN : (values?.length ?? values?.size ?? 0) * VISIT);
  return values;
}

/** Puts `make`'s wrapper in place of each method, under the same name. */
export function wrap(owner: object, names: string, make: (original: Method) => Method): void {
  const methods = owner as Record<string, Method | undefined>;
  for (const name of names.split(" ")) {
    const original = methods[name];
    if (!original) continue;
    const { length } = original;
    const value = Object.defineProperties(make(original), { name: { value: name }, length: { value: length } });
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  }
}

function charge(owner: object, names: string, cost: Cost): void {
  const isOfArrays = owner === Array.prototype;
  wrap(
    owner,
    names,
    (original) =>
      function (this: Sized, ...values) {
        if (isOfArrays && this.length > LONGEST_FULL_ARRAY) spend(this.length * VISIT);
        const result = original.apply(this as never, values);
        const units = cost(this, result as never, values[0] as never, values[1] as never);
        if (units >= 1) spend(units);
        return result;
      },
  );
}

const bySubject =
  (rate: number): Cost =>
  ({ length }) =>
    length * rate;

const byResult =
  (rate: number): Cost =>
  (_, result?: Sized) =>
    (result?.length ?? 0) * rate;

const byArgument =
  (rate: number): Cost =>
  (_, __, first?: Sized) =>
    (first?.length ?? 0) * rate;

const costOfKeys = (value: unknown): number => (typeof value === "object" && value ? keysOf(value).length * VISIT : 0);

const { keys: keysOf } = Object;
const { clz32 } = Math;

/** An index as `slice` reads it. */
function position(index: unknown, length: number, otherwise: number): number {
  if (typeof index !== "number") return otherwise;
  return index < 0 ? length + index : index < length ? index : length;
}

const bySorting: Cost = ({ length }) => length * (32 - clz32(length)) * SCAN;

function chargeSearches(prototype: object): void {
  const { indexOf } = prototype as unknown[];
  const forward: Cost = ({ length }, at: number, _, from) =>
    ((at < 0 ? length : at) - position(from, length, 0)) * SCAN;
  charge(prototype, "indexOf", forward);
  charge(prototype, "lastIndexOf", ({ length }, at: number, _, from) => (position(from, length, length) - at) * SCAN);
  charge(prototype, "includes", (subject, isFound: boolean, sought, from) => {
    const isWorthFinding = isFound && subject.length * SCAN >= 1;
    return forward(subject, (isWorthFinding ? indexOf.call(subject, sought, from) : -1) as never, sought, from);
  });
}

function chargeArrays(prototype: object, copy: number): void {
  chargeSearches(prototype);
  charge(prototype, "slice concat flat toReversed toSpliced with", byResult(copy));
  charge(prototype, "reverse copyWithin", bySubject(copy));
  charge(prototype, "join", bySubject(VISIT));
  charge(prototype, "sort toSorted", bySorting);
  wrap(prototype, "fill", (original) => {
    return function (this: Sized, ...values) {
      spend((position(values[2], this.length, this.length) - position(values[1], this.length, 0)) * copy);
      return original.apply(this as never, values);
    };
  });
}

function chargeTexts(): void {
  const { prototype } = String;
  chargeSearches(prototype);
  charge(prototype, "slice substring substr concat repeat padStart padEnd trim trimStart trimEnd", byResult(MOVE));
  charge(prototype, "split replace replaceAll toLowerCase toUpperCase normalize localeCompare", bySubject(SCAN));
  // Every other use of a regular expression goes through this one. QuickJS counts a long match, but not a short one.
  wrap(RegExp.prototype, "exec", (original) => {
    return function (this: RegExp, text: string) {
      const from = this.global || this.sticky ? this.lastIndex : 0;
      const match = original.call(this as never, text as never) as RegExpExecArray | null;
      const isAnchored = this.sticky || this.source[0] === "^";
      spend(((match ? match.index + match[0].length : isAnchored ? from : text?.length) - from) * SCAN);
      return match;
    };
  });
  charge(JSON, "parse", byArgument(VISIT));
  charge(JSON, "stringify", byResult(VISIT));
}

export const TypedArray = Object.getPrototypeOf(Uint8Array);

/** Puts a proxy in place of a global class. */
export function wrapClass(name: string, construct: (make: () => object, first: unknown) => object): void {
  const original = Reflect.get(globalThis, name);
  const proxy = new Proxy(original, {
    construct: (target, values, subclass) => construct(() => Reflect.construct(target, values, subclass), values[0]),
  });
  original.prototype.constructor = proxy;
  Reflect.set(globalThis, name, proxy);
}

function chargeBuffers(): void {
  const names = Object.getOwnPropertyNames(globalThis).filter((name) => /^(\w+Array|ArrayBuffer)$/.test(name));
  for (const name of names) {
    const width = Reflect.get(globalThis, name).BYTES_PER_ELEMENT ?? 1;
    wrapClass(name, (make, first) => {
      const isCount = typeof first === "number";
      const count = isCount ? first : ((first as Sized | undefined)?.length ?? 0);
      // What is too large to allocate gets the error that says so.
      if (count < 2 ** 27) spend(count * (isCount ? width * 4 * MOVE : SCAN), count * width);
      return make();
    });
  }
  charge(TypedArray.prototype, "set", byArgument(8 * MOVE));
  charge(ArrayBuffer.prototype, "slice", (_, result: ArrayBuffer) => result.byteLength * MOVE);
}

export function countBuiltIns(): void {
  chargeBuffers();
  chargeArrays(Array.prototype, SCAN);
  chargeArrays(TypedArray.prototype, 8 * MOVE);
  charge(Array.prototype, "shift unshift", bySubject(8 * MOVE));
  charge(Array.prototype, "splice", ({ length }, _, start) => (length - position(start, length, 0)) * 8 * MOVE);
  for (const owner of [Array, TypedArray]) charge(owner, "from", byResult(VISIT));
  charge(Object, "keys values entries getOwnPropertyNames", byResult(VISIT));
  charge(Object, "fromEntries", (_, result) => costOfKeys(result));
  charge(Object, "assign", (_, __, ___, source) => costOfKeys(source));
  chargeTexts();
}

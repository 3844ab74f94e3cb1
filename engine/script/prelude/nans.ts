// The bits of a NaN, which a body can see by storing it in a buffer. The page's QuickJS has just one NaN, while the native
// one keeps whichever the processor made. So every store of a NaN stores that one. translator/rewrites.ts does the same
// for an assignment to an element.
import { TypedArray, wrap, wrapClass } from "./work.ts";

const NAME = /^Float\d+Array$/;

const { includes } = TypedArray.prototype;

function plain<T>(value: T): T {
  return (Number.isNaN(value) ? Number.NaN : value) as T;
}

function withPlainNaNs<T>(array: T): T {
  const floats = array as Float64Array;
  if (!includes.call(floats, Number.NaN)) return array;
  for (let i = 0; i < floats.length; i++) floats[i] = plain(floats[i] as number);
  return array;
}

/** Follows `array[index] += …` and the like, whose result is `value`. */
export function stored(array: unknown, index: number, value: unknown): unknown {
  if (Number.isNaN(value) && ArrayBuffer.isView(array)) (array as Float64Array)[index] = Number.NaN;
  return value;
}

function takingPlain(owner: object, names: string, index: number): void {
  wrap(owner, names, (original) => {
    return function (this: never, ...values) {
      values[index] = plain(values[index] as never);
      return original.apply(this, values);
    };
  });
}

function givingPlain(owner: object, names: string): void {
  wrap(owner, names, (original) => {
    return function (this: never, ...values) {
      return withPlainNaNs(original.apply(this, values));
    };
  });
}

export function prepareNaNs(): void {
  takingPlain(DataView.prototype, "setFloat16 setFloat32 setFloat64", 1);
  for (const name of Object.getOwnPropertyNames(globalThis).filter((global) => NAME.test(global))) {
    const floats = Reflect.get(globalThis, name);
    takingPlain(floats.prototype, "fill", 0);
    takingPlain(floats.prototype, "with", 1);
    givingPlain(floats.prototype, "map filter");
    givingPlain(floats, "from of");
    wrap(floats.prototype, "set", (original) => {
      return function (this: Float64Array, source: ArrayLike<number>, offset = 0) {
        original.call(this as never, source as never, offset as never);
        withPlainNaNs(this.subarray(offset, offset + source.length));
      };
    });
    wrapClass(name, (make, first) =>
      typeof first === "number" || first instanceof ArrayBuffer ? make() : withPlainNaNs(make()),
    );
  }
}

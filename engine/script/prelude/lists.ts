// A part's list as a JavaScript array that reads and writes the part's own ring. Every method of an array works on it,
// and `push` and `shift` move nothing.
import { typeAt } from "./model.ts";
import type { Place } from "./places.ts";
import { zero } from "./values.ts";

// A list's header, as in engine/program/types.h. Its two numbers are of the built-in type int64.
const INT64 = 4;
const HEADER_SLOTS = 2;

export class ListView {
  readonly object: object;
  private readonly count: Place;
  private readonly oldest: Place;
  /** Those of records and arrays, by their place in the ring. */
  private readonly places = new Map<number, Place>();
  /** Its contents, once it is no longer the part's. */
  private kept: unknown[] | undefined;

  constructor(private readonly whole: Place) {
    this.count = whole.inner(INT64, "", 0);
    this.oldest = whole.inner(INT64, "", 1);
    this.object = this.makeArray();
  }

  detach(): void {
    this.kept = Array.from({ length: this.length }, (_, index) => this.placeOf(index).read());
    for (const place of this.places.values()) place.detach();
  }

  private get length(): number {
    return this.count.read() as number;
  }

  private placeOf(index: number): Place {
    const { element, length } = this.whole.type;
    const inRing = ((this.oldest.read() as number) + index) % length;
    const place =
      this.places.get(inRing) ?? this.whole.inner(element, "[…]", HEADER_SLOTS + inRing * typeAt(element).size);
    if (!place.type.isScalar) this.places.set(inRing, place);
    return place;
  }

  private requireRoom(length: number): void {
    const { name, type } = this.whole;
    if (length <= type.length) return;
    throw new RangeError(
      `${name} is full, at a length of ${type.length}; test its length first, or declare it with more room`,
    );
  }

  private resize(length: number): void {
    this.requireRoom(length);
    const before = this.length;
    for (let index = length; index < before && this.places.size > 0; index++) this.placeOf(index).detach();
    for (let index = before; index < length; index++) this.placeOf(index).write(zero(typeAt(this.whole.type.element)));
    this.count.write(length);
  }

  private set(index: number, value: unknown): void {
    this.requireRoom(index + 1);
    if (index > this.length) this.resize(index);
    this.placeOf(index).write(value);
    if (index === this.length) this.count.write(index + 1);
  }

  private shift(): unknown {
    const { length } = this;
    if (length === 0) return undefined;
    const place = this.placeOf(0);
    const value = place.read();
    place.detach();
    this.oldest.write(((this.oldest.read() as number) + 1) % this.whole.type.length);
    this.count.write(length - 1);
    return value;
  }

  private makeArray(): object {
    const indexOf = (key: string | symbol): number => (typeof key === "string" && `${+key >>> 0}` === key ? +key : -1);
    const isElement = (key: string | symbol): boolean => indexOf(key) >= 0 && indexOf(key) < this.length;
    const shift = (): unknown => this.shift();
    const get = (array: unknown[], key: string | symbol): unknown => {
      if (this.kept) return Reflect.get(this.kept, key);
      if (key === "length") return this.length;
      if (isElement(key)) return this.placeOf(indexOf(key)).read();
      if (typeof key !== "string" || `${+key}` !== key) return key === "shift" ? shift : Reflect.get(array, key);
      throw new RangeError(`the index ${key} is out of range; ${this.whole.name} holds ${this.length}`);
    };
    return new Proxy<unknown[]>([], {
      get,
      has: (array, key) => (this.kept ? key in this.kept : isElement(key) || key in array),
      set: (_, key, value) => {
        if (this.kept) return Reflect.set(this.kept, key, value);
        if (key === "length" && value >>> 0 === value) this.resize(value);
        else if (indexOf(key) >= 0) this.set(indexOf(key), value);
        else throw new RangeError(`cannot set ${String(key)} of ${this.whole.name}, which is a list`);
        return true;
      },
      // Its methods delete an element just before they shorten the list.
      deleteProperty: () => true,
      ownKeys: () => [
        ...Array.from({ length: this.kept?.length ?? this.length }, (_, index) => String(index)),
        "length",
      ],
      getOwnPropertyDescriptor: (array, key) => {
        const isThere = this.kept ? indexOf(key) >= 0 && key in this.kept : isElement(key);
        if (!isThere && key !== "length") return undefined;
        return { value: get(array, key), writable: true, enumerable: isThere, configurable: isThere };
      },
    });
  }
}

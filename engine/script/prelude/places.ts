// A part's variables as JavaScript values. A record or an array is an object that reads and writes the part's own data,
// so `self.pose.x = 1` works. When the whole is assigned to, an object taken from it earlier keeps the old contents, as
// it would in JavaScript.
import { Ask, ask, host, pushAll } from "./engine.ts";
import { ListView } from "./lists.ts";
import { model, type Type, typeAt } from "./model.ts";
import { branded, flatten, fromScalar, toScalar } from "./values.ts";

export class Place {
  private view: View | ListView | undefined;

  constructor(
    readonly type: Type,
    readonly name: string,
    private readonly variable: number,
    /** Why it cannot be written; or empty. */
    private readonly readOnly: string,
    private readonly slot = 0,
  ) {}

  inner(type: number, step: string, offset: number): Place {
    return new Place(typeAt(type), this.name + step, this.variable, this.readOnly, this.slot + offset);
  }

  read(): unknown {
    if (this.type.isScalar) {
      const scalar = host.request(Ask.Read, this.variable, this.slot, 0);
      return this.type.isNumber && typeof scalar === "number" ? scalar : fromScalar(this.type, scalar);
    }
    this.view ??= this.type.kind === "list" ? new ListView(this) : new View(this);
    return this.view.object;
  }

  write(value: unknown): void {
    if (this.readOnly) throw new TypeError(`cannot change ${this.name}: ${this.readOnly}`);
    if (this.type.isNumber && Number.isFinite(value)) {
      host.request(Ask.Write, this.variable, this.slot, value as number);
    } else if (this.type.isScalar) {
      ask(Ask.Write, this.variable, this.slot, toScalar(this.type, value, this.name));
    } else if (value === undefined || value !== this.view?.object) {
      const scalars = flatten(this.type, value, this.name);
      this.detach();
      if (this.type.holdsList) {
        pushAll(scalars);
        ask(Ask.Store, this.variable, this.slot, model.types.indexOf(this.type));
        return;
      }
      for (const [offset, scalar] of scalars.entries()) ask(Ask.Write, this.variable, this.slot + offset, scalar);
    }
  }

  detach(): void {
    this.view?.detach();
    this.view = undefined;
  }
}

// A long array's numbers are not worth a Place each.
const MOST_KEPT_SCALARS = 1024;

class View {
  readonly object: object;
  private readonly places: Record<number, Place> = {};
  /** Its contents, once it is no longer the part's. */
  private kept: unknown[] | undefined;

  constructor(private readonly whole: Place) {
    this.object = whole.type.kind === "array" ? this.makeArray() : this.makeRecord();
  }

  detach(): void {
    const { length, fields } = this.whole.type;
    this.kept = Array.from({ length: length + fields.length }, (_, index) => this.get(index));
    for (const place of Object.values(this.places)) place.detach();
  }

  private makePlace(index: number): Place {
    const { element, fields } = this.whole.type;
    const field = fields[index];
    const place = field
      ? this.whole.inner(field.type, `.${field.name}`, field.offset)
      : this.whole.inner(element, `[${index}]`, index * typeAt(element).size);
    if (!place.type.isScalar || index < MOST_KEPT_SCALARS) this.places[index] = place;
    return place;
  }

  private get(index: number): unknown {
    return this.kept ? this.kept[index] : (this.places[index] ?? this.makePlace(index)).read();
  }

  private set(index: number, value: unknown): void {
    if (this.kept) this.kept[index] = value;
    else (this.places[index] ?? this.makePlace(index)).write(value);
  }

  private makeRecord(): object {
    const record = branded({}, this.whole.type);
    this.whole.type.fields.forEach(({ name }, index) => {
      const set = (value: unknown): void => this.set(index, value);
      Object.defineProperty(record, name, { get: () => this.get(index), set, enumerable: true });
    });
    return Object.preventExtensions(record);
  }

  private makeArray(): object {
    const { length } = this.whole.type;
    const isNumeric = (key: string | symbol): boolean => typeof key === "string" && `${+key}` === key;
    const isElement = (key: string | symbol): boolean =>
      typeof key === "string" && `${+key >>> 0}` === key && +key < length;
    const outOfRange = (key: string | symbol): never => {
      throw new RangeError(`the index ${String(key)} is out of range; it must be from 0 to ${length - 1}`);
    };
    const refuse = (): never => {
      throw new TypeError(`${this.whole.name} always has ${length} elements; work on a copy, [...${this.whole.name}]`);
    };
    return new Proxy(new Array<unknown>(length), {
      get: (array, key) => {
        if (isElement(key)) return this.get(+(key as string));
        return isNumeric(key) ? outOfRange(key) : Reflect.get(array, key);
      },
      has: (array, key) => isElement(key) || key in array,
      set: (_, key, value) => {
        if (isElement(key)) this.set(+(key as string), value);
        else if (isNumeric(key)) outOfRange(key);
        else if (key !== "length" || value !== length) refuse();
        return true;
      },
      ownKeys: () => [...Array.from({ length }, (_, index) => String(index)), "length"],
      getOwnPropertyDescriptor: (array, key) =>
        isElement(key)
          ? { value: this.get(Number(key)), writable: true, enumerable: true, configurable: true }
          : Reflect.getOwnPropertyDescriptor(array, key),
      defineProperty: refuse,
      deleteProperty: refuse,
    });
  }
}

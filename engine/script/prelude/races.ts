// `Promise.race` and `Promise.any`. JavaScript's own leave a callback on every loser for as long as it is pending, so a
// loop that races a long timeout would fill the memory. These take theirs back, and a `wait` that is left with none
// is let go.
import { follow, isPlainPromise, usesOf } from "./promises.ts";

type Listener = (isFulfilled: boolean, result: unknown) => void;

const ENTRANT = Symbol("entrant");

/** A promise, with the undecided races that it is in. */
class Entrant {
  private readonly listeners = new Set<Listener>();
  private isSettled = false;

  private constructor(private readonly promise: Promise<unknown>) {
    this.tell((isFulfilled, result) => {
      this.isSettled = true;
      for (const listener of this.listeners) listener(isFulfilled, result);
      this.listeners.clear();
    });
  }

  static of(value: unknown): Entrant {
    const promise: Promise<unknown> & { [ENTRANT]?: Entrant } = isPlainPromise(value) ? value : Promise.resolve(value);
    const entrant = promise[ENTRANT] ?? new Entrant(promise);
    Reflect.defineProperty(promise, ENTRANT, { value: entrant });
    return entrant;
  }

  join(listener: Listener): void {
    usesOf(this.promise)?.onRace(true);
    if (this.isSettled) this.tell(listener);
    else this.listeners.add(listener);
  }

  leave(listener: Listener): void {
    if (this.listeners.delete(listener) && this.listeners.size === 0) usesOf(this.promise)?.onRace(false);
  }

  private tell(listener: Listener): void {
    follow(
      this.promise,
      (value) => listener(true, value),
      (error) => listener(false, error),
    );
  }
}

function race(values: Iterable<unknown>, needsValue: boolean): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const entries: { entrant: Entrant; listener: Listener }[] = [];
    const errors: unknown[] = [];
    let rejections = 0;
    const rejectIfAllHave = (): void => {
      if (rejections === entries.length) reject(new AggregateError(errors, ""));
    };
    for (const value of values) {
      const index = entries.length;
      const listener: Listener = (isFulfilled, result) => {
        if (needsValue && !isFulfilled) {
          errors[index] = result;
          rejections++;
          return rejectIfAllHave();
        }
        for (const entry of entries) entry.entrant.leave(entry.listener);
        (isFulfilled ? resolve : reject)(result);
      };
      const entrant = Entrant.of(value);
      entries.push({ entrant, listener });
      entrant.join(listener);
    }
    if (needsValue) rejectIfAllHave();
  });
}

export function prepareRaces(): void {
  Object.assign(Promise, {
    race: (values: Iterable<unknown>) => race(values, false),
    any: (values: Iterable<unknown>) => race(values, true),
  });
}

// Who waits for a promise. QuickJS has one queue of promise jobs, and runs a callback wherever its promise is settled.
// A callback must run as the body that gave it, so one whose promise another body settles is passed to its owner.
//
// `await` offers just one hook, as `then` does: it asks the promise for its constructor. Given anything but `Promise`,
// it goes on to call the promise's `then`.

export interface Owner {
  mayRunNow(): boolean;
  /** Runs the job in the owner's next turn. */
  post(job: () => void): void;
}

/** Hears how a promise is used. */
export interface Uses {
  /** By `await` or `then`. */
  onAwait(): void;
  /** It has entered an undecided race, or is left in none. */
  onRace(isRacing: boolean): void;
}

type Callback = ((value: never) => unknown) | null | undefined;

const USES = Symbol("uses");
const nativeThen = Promise.prototype.then;
const nativeResolve = Promise.resolve;

let shownConstructor: object = Promise;
let isFollowing = false;
let latestPrivate: unknown;

/** `then`, for the prelude's own callbacks. These have no owner, and are no use of the promise. */
export function follow(promise: Promise<unknown>, onValue: Callback, onError: Callback): Promise<unknown> {
  isFollowing = true;
  try {
    return nativeThen.call(promise, onValue as never, onError as never);
  } finally {
    isFollowing = false;
  }
}

export function usesOf(promise: object): Uses | undefined {
  return (promise as { [USES]?: Uses })[USES];
}

export function observe<T extends object>(promise: T, uses: Uses): T {
  const get = (): object => {
    if (!isFollowing) uses.onAwait();
    return shownConstructor;
  };
  return Object.defineProperties(promise, { constructor: { get }, [USES]: { value: uses } });
}

/** For a promise that is awaited at once, and that only its own task can settle. It needs no owner. */
export function privately<T>(promise: Promise<T>): Promise<T> {
  latestPrivate = promise;
  return promise;
}

export function isPlainPromise(value: unknown): value is Promise<unknown> {
  return value instanceof Promise && Object.getPrototypeOf(value) === Promise.prototype;
}

function owned(owner: Owner, callback: Callback): Callback {
  if (typeof callback !== "function") return callback;
  const later = (value: never) => (resolve: (result: unknown) => void, reject: (error: unknown) => void) =>
    owner.post(() => {
      try {
        resolve(callback(value));
      } catch (error) {
        reject(error);
      }
    });
  // biome-ignore lint/suspicious/noThenProperty: a real promise would be followed by a callback of the wrong owner.
  return (value) => (owner.mayRunNow() ? callback(value) : { then: later(value) });
}

/** Only a model in which bodies can share a promise needs this. */
export function giveCallbacksOwners(current: () => Owner): void {
  shownConstructor = Object.create(Promise, { [Symbol.species]: { value: Promise } });
  Object.defineProperty(Promise.prototype, "constructor", {
    get(this: unknown) {
      return this === latestPrivate ? Promise : shownConstructor;
    },
  });
  Object.assign(Promise.prototype, {
    // biome-ignore lint/suspicious/noThenProperty: this is the prototype of promises.
    then(this: Promise<unknown>, onValue: Callback, onError: Callback) {
      const owner = current();
      return nativeThen.call(this, owned(owner, onValue) as never, owned(owner, onError) as never);
    },
  });
  Object.assign(Promise, {
    resolve(this: PromiseConstructor, value: unknown) {
      return this === Promise && isPlainPromise(value) ? value : nativeResolve.call(this, value);
    },
  });
}

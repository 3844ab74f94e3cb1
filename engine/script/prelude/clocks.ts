// Timers on the virtual clock: `clock`, `timer`, `every`, and JavaScript's own `setTimeout` and the like.
import { delayOf, requireNumber } from "./arguments.ts";
import { now } from "./part_numbers.ts";
import { follow } from "./promises.ts";
import { Task } from "./task.ts";
import { describe } from "./values.ts";
import { awaitedWait, keptWait } from "./waits.ts";

const clock = Object.assign(() => now(), {
  now,
  since: (time: unknown) => now() - requireNumber(time, "clock.since"),
  until: (time: unknown) => keptWait(delayOf(Math.max(0, requireNumber(time, "clock.until") - now()))),
});

function periodOf(duration: unknown, user: string): number {
  const period = delayOf(duration, "time");
  if (period === 0) throw new RangeError(`${user} takes a time that is more than 0`);
  return period;
}

/** A watchdog. Awaiting it waits until it has run out, however often it is restarted meanwhile. */
function timer(duration: unknown): object {
  const length = periodOf(duration, "timer");
  let due = now() + length;
  let expiry: { task: Task; promise: Promise<void> } | undefined;
  const runOut = async (): Promise<void> => {
    while (now() < due) await awaitedWait(Math.min(due - now(), length));
    expiry = undefined;
  };
  return {
    get expired() {
      return now() >= due;
    },
    get left() {
      return Math.max(0, due - now());
    },
    restart() {
      due = now() + length;
    },
    cancel() {
      due = Number.POSITIVE_INFINITY;
    },
    // biome-ignore lint/suspicious/noThenProperty: it is there to be awaited.
    then(onExpiry: () => void) {
      if (now() >= due) return onExpiry();
      if (expiry?.task !== Task.current) expiry = { task: Task.current, promise: runOut() };
      expiry.promise.then(onExpiry);
    },
  };
}

/** Ticks at whole periods from now, and so does not drift. It gives each tick's time, and skips those that it has missed. */
function every(duration: unknown): AsyncIterable<number> {
  const period = periodOf(duration, "every");
  let tick = now();
  return (async function* () {
    for (;;) {
      tick += period * Math.max(1, Math.ceil((now() - tick) / period));
      await awaitedWait(tick - now());
      yield tick;
    }
  })();
}

export const clocks = { clock, timer, every };

const cancellers = new Map<number, { task: Task; cancel(): void }>();
let lastCallback = 0;

/** The body that sets it lasts until it has run, as a process of Node's does. */
function setCallback(repeats: boolean, callback: unknown, milliseconds: unknown, values: unknown[]): number {
  if (typeof callback !== "function") throw new TypeError(`expected a function to call, not ${describe(callback)}`);
  const task = Task.current;
  const delay = Math.max(0, requireNumber(milliseconds ?? 0, "a timer")) * 1e6;
  const length = repeats ? periodOf(delay, "setInterval") : delayOf(delay);
  let next = task.startTimer(length);
  const release = task.hold();
  const id = ++lastCallback;
  const cancel = (): void => {
    cancellers.delete(id);
    task.timers.remove(next);
    release();
  };
  const fire = (): void => {
    const finish = task.hold();
    if (repeats) next = Object.assign(task.startTimer(length), { fire });
    else cancel();
    follow(
      (async () => callback(...values))(),
      () => finish(),
      (error) => finish({ error }),
    );
  };
  next.fire = fire;
  cancellers.set(id, { task, cancel });
  return id;
}

function clearCallback(id: unknown): void {
  const { task, cancel } = cancellers.get(id as number) ?? {};
  cancel?.();
  // Its body may have had nothing else to wait for.
  if (task !== Task.current) task?.post(() => undefined);
}

export const callbackTimers = {
  setTimeout: (callback: unknown, delay?: unknown, ...values: unknown[]) => setCallback(false, callback, delay, values),
  setInterval: (callback: unknown, delay?: unknown, ...values: unknown[]) => setCallback(true, callback, delay, values),
  setImmediate: (callback: unknown, ...values: unknown[]) => setCallback(false, callback, 0, values),
  clearTimeout: clearCallback,
  clearInterval: clearCallback,
};

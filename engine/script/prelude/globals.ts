// Leaves in the global object only what gives the same result in every run and every build.
import { log } from "./api.ts";
import { callbackTimers } from "./clocks.ts";
import { Ask, host, stop } from "./engine.ts";
import { model } from "./model.ts";
import { prepareNaNs } from "./nans.ts";
import { giveCallbacksOwners } from "./promises.ts";
import { prepareRaces } from "./races.ts";
import { Task } from "./task.ts";
import { countBuiltIns } from "./work.ts";

/** Something that stops the body however it is used. */
function forbidden(why: string): unknown {
  const refuse = (): never => stop(why);
  // `x instanceof Date` has a harmless answer.
  const get = (_: object, key: string | symbol): unknown => (key === Symbol.hasInstance ? () => false : refuse());
  return new Proxy(class {}, { apply: refuse, construct: refuse, get });
}

// QuickJS would take these from the C library, whose last bit differs between builds.
function routeMaths(): void {
  const routed: Record<string, (...values: number[]) => number> = {};
  model.maths.forEach((name, which) => {
    routed[name] = (x, y) => host.request(Ask.Maths, which, +(x as number), +(y as number)) as number;
  });
  const { pow, hypot } = routed as Record<"pow" | "hypot", (x: number, y: number) => number>;
  Object.assign(Math, routed, {
    // Here JavaScript and C disagree.
    pow: (x: number, y: number) => (Math.abs(x) === 1 && !Number.isFinite(+y) ? Number.NaN : pow(x, y)),
    hypot: (...values: number[]) => values.reduce((length, value) => hypot(length, value), 0),
    random: forbidden("Math.random stops the body, since a run must replay; use the seeded rand()"),
  });
}

function assert(holds: unknown, ...values: unknown[]): void {
  if (!holds) log("Assertion failed", ...values);
}

export function prepareGlobals(): void {
  routeMaths();
  countBuiltIns();
  prepareNaNs();
  prepareRaces();
  if (model.usesGlobals) giveCallbacksOwners(() => Task.current);
  // These show when garbage is collected, or exist in one build only.
  for (const name of ["WeakRef", "FinalizationRegistry", "Atomics", "SharedArrayBuffer"]) {
    Reflect.deleteProperty(globalThis, name);
  }
  Object.assign(globalThis, {
    Date: forbidden("Date stops the body, since a run must replay; use now()"),
    console: { log, info: log, warn: log, error: log, debug: log, trace: log, dir: log, table: log, assert },
  });
  Object.assign(globalThis, callbackTimers);
}

// The functions that a body is given by name.
import { Ask, ask, askNumber, pushAll, stackTrace } from "./engine.ts";
import { type Component, model, type Type } from "./model.ts";
import { stored } from "./nans.ts";
import { portHandles, strictObject } from "./self.ts";
import { refuseUncountedOverflow, stack, tooDeep } from "./stack.ts";
import { Task } from "./task.ts";
import { branded, choices, complete, describe, flatten, show, TYPE } from "./values.ts";
import { answeredWait, awaitedWait, keptWait } from "./waits.ts";
import { spread } from "./work.ts";

function requireNumber(value: unknown, user: string): number {
  if (Number.isFinite(value)) return value as number;
  if (typeof value === "bigint") return Number(value);
  throw new TypeError(`${user} takes a finite number, not ${describe(value)}`);
}

/** Halves go away from zero, as in the action language. */
function nearest(value: number): number {
  return value < 0 ? 0 - Math.round(-value) : Math.round(value);
}

function unit(name: string, nanoseconds: number): (count: unknown) => number {
  return (count) => nearest(requireNumber(count, name) * nanoseconds);
}

function delayOf(duration: unknown, verb = "wait"): number {
  const delay = nearest(requireNumber(duration, verb));
  if (delay < 0) throw new RangeError(`cannot ${verb} a negative time: ${delay}ns`);
  return delay;
}

function consume(duration: unknown): Promise<void> {
  const time = delayOf(duration, "consume");
  return Task.current.spend(askNumber(Ask.Consume, time));
}

function typeOfMessage(message: unknown): Type {
  const type = (message as { [TYPE]?: Type } | undefined)?.[TYPE];
  if (type) return type;
  throw new TypeError(`expected a message, as in M({ k: v }), not ${describe(message)}`);
}

/** A message's name alone stands for one whose fields are zero. */
function pushMessage(type: Type, message: unknown): void {
  pushAll(flatten(type, typeof message === "function" ? {} : message, type.name));
}

function send(to: object, message: unknown): void {
  const handle = portHandles.get(to);
  if (!handle) throw new TypeError(`send takes one port, as in self.tx or self.tx[0], not ${describe(to)}`);
  const { port, index, element } = handle;
  if (port.isInput) throw new TypeError(`\`${port.name}\` is an in port; answer on it with \`reply\``);
  const type = typeOfMessage(message);
  const listed = port.sends.find((sent) => model.types[sent] === type);
  if (listed === undefined) {
    throw new TypeError(`the port \`${port.name}\` does not list ${type.name}; add it to the port's \`sends\``);
  }
  pushMessage(type, message);
  ask(Ask.Send, index, element, listed);
}

function reply(message: unknown): void {
  const type = typeOfMessage(message);
  pushMessage(type, message);
  const problem = ask(Ask.Reply, model.types.indexOf(type));
  if (typeof problem === "string") throw new Error(problem);
}

export function log(...values: unknown[]): void {
  ask(Ask.Log, 0, 0, values.map(show).join(" "));
}

function findState({ name, states }: Component, written: unknown): number {
  if (typeof written !== "string") throw new TypeError(`goto takes a state's name, not ${describe(written)}`);
  const matches = states.filter((path) => path !== "" && (path === written || path.endsWith(`.${written}`)));
  if (matches.length === 1 || matches.includes(written))
    return states.indexOf(matches.length === 1 ? String(matches[0]) : written);
  if (matches.length > 1) throw new ReferenceError(`\`${written}\` fits ${matches.join(", ")}; write which`);
  throw new ReferenceError(`${name} has no state \`${written}\`${choices(states.slice(1))}`);
}

export function makeGoto(component: Component, isLast: boolean): (state: unknown) => Promise<void> {
  return (state) => Task.current.goTo(findState(component, state), isLast);
}

/** An enum is an object of its values, which are strings; a record or a message is a function that makes one. */
export function makeType(type: Type): object {
  if (type.kind === "enum") {
    const values = strictObject(type.name);
    for (const value of type.values) Object.defineProperty(values, value, { value, enumerable: true });
    return values;
  }
  const argument = `the argument of ${type.name}`;
  // No arrow function, so that `new M(…)` works too.
  function construct(fields: unknown = {}): object {
    return complete(type, fields, argument);
  }
  return branded(construct, type);
}

export function makeTable(name: string, table: number, axes: number): (...point: unknown[]) => number {
  return (...point) => {
    if (point.length !== axes)
      throw new TypeError(`${name} takes ${axes} argument${axes === 1 ? "" : "s"}, not ${point.length}`);
    const [x, y] = point.map((value) => (typeof value === "number" ? value : requireNumber(value, name)));
    return askNumber(Ask.LookUp, table, x, y);
  };
}

/** Of a body's own enum. Only a number leads back to its name. */
function addMember(members: Record<string, unknown>, name: string, value: unknown): void {
  members[name] = value;
  if (typeof value !== "string") members[value as number] = name;
}

/** engine/compile/code/typescript/bindings.cpp lists these names too. */
export const api: Record<string, unknown> = {
  wait: (duration: unknown) => keptWait(delayOf(duration)),
  $wait: (duration: unknown) => awaitedWait(delayOf(duration)),
  $answered: answeredWait,
  consume,
  send,
  reply,
  log,
  now: () => askNumber(Ask.Now),
  rand: () => askNumber(Ask.Uniform),
  gauss: () => askNumber(Ask.Gauss),
  ns: unit("ns", 1),
  us: unit("us", 1e3),
  ms: unit("ms", 1e6),
  s: unit("s", 1e9),
  seconds: (duration: unknown) => requireNumber(duration, "seconds") / 1e9,
  clamp: (value: number, low: number, high: number) => Math.min(Math.max(value, low), high),
  $caught: (error: unknown) => {
    askNumber(Ask.Caught);
    refuseUncountedOverflow(error);
  },
  $stack: stack,
  $tooDeep: tooDeep,
  $spread: spread,
  $stored: stored,
  $member: addMember,
  $throwing: () => {
    Task.current.thrownAt = stackTrace();
  },
};

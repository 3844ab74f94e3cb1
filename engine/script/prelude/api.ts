// The functions that a body is given by name.
import { delayOf, listed, nearest, outPort, pushMessage, requireNumber, typeOfMessage } from "./arguments.ts";
import { asserting, seen } from "./assertions.ts";
import { Ask, ask, askNumber, host, stackTrace } from "./engine.ts";
import { flatRecordOf } from "./flat_records.ts";
import { type Component, model, TYPE, type Type } from "./model.ts";
import { stored } from "./nans.ts";
import { element, now, part, setElement } from "./part_numbers.ts";
import { strictObject } from "./self.ts";
import { refuseUncountedOverflow, stack, tooDeep } from "./stack.ts";
import { Task } from "./task.ts";
import { branded, choices, complete, describe, show } from "./values.ts";
import { answeredWait, awaitedWait, delayOfStep, keptWait, stepped } from "./waits.ts";
import { spread } from "./work.ts";

const { min, max } = Math;

function unit(name: string, nanoseconds: number): (count: unknown) => number {
  return (count) => {
    const time = typeof count === "number" ? count * nanoseconds : Number.NaN;
    return time >>> 0 === time ? time : nearest(requireNumber(count, name) * nanoseconds);
  };
}

function consume(duration: unknown): Promise<void> {
  const time = delayOf(duration, "consume");
  return Task.current.spend(askNumber(Ask.Consume, time));
}

function send(to: object, message: unknown): void {
  const handle = outPort(to, "send");
  const type = listed(handle, "sends", message);
  pushMessage(model.types[type] as Type, message);
  host.request(Ask.Send, handle.index, handle.element, type);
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

/** An object of its values, which are strings. Called with a number, it gives the value that has it. */
function makeEnum(type: Type): object {
  const withNumber = (number: unknown): string => {
    const position = requireNumber(number, type.name);
    const value = type.values[type.numbers ? type.numbers.indexOf(position) : position];
    if (value === undefined) throw new RangeError(`${type.name} has no value with the number ${number}`);
    return value;
  };
  for (const own of ["name", "length"]) Reflect.deleteProperty(withNumber, own);
  Object.setPrototypeOf(withNumber, strictObject(type.name));
  for (const value of type.values) Object.defineProperty(withNumber, value, { value, enumerable: true });
  return branded(withNumber, type);
}

/** A record or a message is a function that makes one. */
export function makeType(type: Type): object {
  if (type.kind === "enum") return makeEnum(type);
  const argument = `the argument of ${type.name}`;
  // No arrow function, so that `new M(…)` works too.
  function construct(fields: unknown = {}): object {
    return (type.flat ?? flatRecordOf(type))?.copy(fields) ?? complete(type, fields, argument);
  }
  const isOne = (value: unknown): boolean =>
    typeof value === "object" && value !== null && Reflect.get(value, TYPE) === type;
  return branded(Object.defineProperty(construct, Symbol.hasInstance, { value: isOne }), type);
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
  $wait: awaitedWait,
  $delay: delayOfStep,
  $stepped: stepped,
  $part: part,
  $element: element,
  $setElement: setElement,
  $answered: answeredWait,
  consume,
  send,
  reply,
  log,
  now,
  rand: () => askNumber(Ask.Uniform),
  gauss: () => askNumber(Ask.Gauss),
  ns: unit("ns", 1),
  us: unit("us", 1e3),
  ms: unit("ms", 1e6),
  s: unit("s", 1e9),
  seconds: (duration: unknown) => requireNumber(duration, "seconds") / 1e9,
  clamp: (value: number, low: number, high: number) => min(max(value, low), high),
  $caught: (error: unknown) => {
    askNumber(Ask.Caught);
    refuseUncountedOverflow(error);
  },
  $stack: stack,
  $tooDeep: tooDeep,
  $spread: spread,
  $stored: stored,
  $member: addMember,
  $asserting: asserting,
  $seen: seen,
  $throwing: () => {
    Task.current.thrownAt = stackTrace();
  },
};

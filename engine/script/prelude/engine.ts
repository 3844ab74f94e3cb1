// The line to the engine. engine/script/protocol.h explains these lists, and has them in the same order.

export enum Action {
  Start,
  StartInExit,
  StartInGuard,
  Resume,
  Drop,
  Test,
}

export enum Ask {
  Take,
  Push,
  Read,
  Write,
  Output,
  Message,
  PortIndex,
  Send,
  Reply,
  Log,
  Uniform,
  Gauss,
  Maths,
  Caught,
  Work,
  Part,
  Wake,
  Stray,
  LookUp,
  Wcet,
  Consume,
  Owed,
  Store,
  Draw,
  Observe,
  Forget,
  Figure,
  Listen,
  Request,
  Await,
  Settled,
  Retest,
  End,
  Cancel,
  Unlock,

  Convert,
  ConvertArguments,
  Call,
  ResumeCall,
  Wait,
  Spend,
  Goto,
  Finish,
  Fail,
}

export enum CallOutcome {
  Returned,
  Waits,
  Goes,
  Spends,
}

export type Scalar = number | string;

export interface Host {
  request(kind: Ask, first: number, second: number, value: number, text?: string): Scalar;
  /** Runs the pending promise jobs. */
  drain(): void;
}

export const host = {} as Host;

// Taken now, before a body could replace it.
const replaceAll: (text: string, pattern: RegExp, replacement: string) => string = Function.prototype.call.bind(
  String.prototype.replaceAll,
);
// The hosts pass text as C strings in UTF-8, which have no room for a NUL or half a surrogate pair.
const UNSENDABLE = /[\0\p{Surrogate}]/gu;

export function ask(kind: Ask, first = 0, second = 0, value: Scalar = 0): Scalar {
  if (typeof value === "number") return host.request(kind, first, second, value);
  return host.request(kind, first, second, 0, replaceAll(value, UNSENDABLE, "\uFFFD"));
}

export function askNumber(kind: Ask, first = 0, second = 0, value = 0): number {
  return host.request(kind, first, second, value) as number;
}

export function takeScalar(): Scalar {
  return host.request(Ask.Take, 0, 0, 0);
}

export function pushAll(scalars: Scalar[]): void {
  for (let i = 0; i < scalars.length; i++) {
    const scalar = scalars[i];
    if (typeof scalar === "number") host.request(Ask.Push, 0, 0, scalar);
    else ask(Ask.Push, 0, 0, scalar);
  }
}

export function stackTrace(): string {
  return new Error().stack ?? "";
}

/** Ends the task with an error. The engine answers nothing more for it, so a `catch` can do nothing that shows. */
export function fail(text: string, trace: string): void {
  ask(Ask.Push, 0, 0, trace);
  ask(Ask.Fail, 0, 0, text);
}

export function stop(text: string): never {
  fail(text, stackTrace());
  throw new Error(text);
}

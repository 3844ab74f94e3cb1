// `recv`, `call`, `select`, `stream`, `wait_until` and locks. The engine keeps each wait and says when it is settled. Its
// timeout is one of the task's timers.
import { delayOf, listed, outPort, pushMessage } from "./arguments.ts";
import { Ask, ask, askNumber, pushAll, takeScalar } from "./engine.ts";
import { typeAt } from "./model.ts";
import { observe } from "./promises.ts";
import { lockHandles, portHandles } from "./self.ts";
import { Task } from "./task.ts";
import { build, describe } from "./values.ts";

/** As `Awaitable::Kind`. */
enum Kind {
  Message,
  Reply,
  Condition,
  Lock,
}

interface Arm {
  member: number;
  element: number;
  /** -1 for any. */
  type: number;
}

const ELEMENT = Symbol("element");
const NO_ARM: Arm = { member: 0, element: -1, type: -1 };
const conditions = new Map<number, { task: Task; holds: () => unknown }>();

/** Gives the number of the wait. */
function listen(kind: Kind, arms: Arm[], repeats = false): number {
  Task.current.requireMayWait();
  let wait = 0;
  for (const { member, element, type } of arms) {
    pushAll([element, wait, Number(repeats)]);
    wait = askNumber(Ask.Listen, kind, member, type);
  }
  return wait;
}

/** Gives its message, if it has one. */
function end(wait: number): object | undefined {
  const type = askNumber(Ask.End, wait);
  if (type < 0) return undefined;
  const element = takeScalar();
  return Object.defineProperty(build(typeAt(type), takeScalar) as object, ELEMENT, { value: element });
}

function patienceOf(timeout: unknown): number | undefined {
  return timeout === undefined || timeout === Number.POSITIVE_INFINITY ? undefined : delayOf(timeout);
}

const WAIT_ON = Symbol("wait on");

interface Plan<T> {
  /** For the error about one that is never awaited. */
  name: string;
  patience: number | undefined;
  /** Makes the engine's wait. */
  begin(): number;
  /** For when that is settled, or the time is up. */
  conclude(wait: number, isLate: boolean): T | typeof WAIT_ON;
  /** It is withdrawn while it has lost a race and is in no other, so that it takes no message from a later wait. */
  givesWay?: true;
}

function promised<T>({ name, patience, begin, conclude, givesWay }: Plan<T>): Promise<T> {
  const task = Task.current;
  let wait = begin();
  let state: "open" | "withdrawn" | "over" = "open";
  let isAwaited = false;
  let settle: (isLate: boolean) => void;
  const timer = patience === undefined ? undefined : task.startTimer(patience);
  const leave = (next: typeof state): void => {
    state = next;
    task.forget(wait);
    if (timer) task.timers.remove(timer);
  };
  const promise = new Promise<T>((resolve, reject) => {
    settle = (isLate) => {
      if (state !== "open") return;
      try {
        const result = conclude(wait, isLate);
        if (result === WAIT_ON) return void askNumber(Ask.Await, wait);
        resolve(result);
      } catch (error) {
        askNumber(Ask.Cancel, wait);
        reject(error);
      }
      leave("over");
    };
  });
  const open = (): void => {
    task.listen(wait, () => settle(false));
    if (askNumber(Ask.Await, wait)) settle(false);
  };
  if (timer) timer.fire = () => settle(true);
  open();

  const onUse = task.expectUse(promise, `this \`${name}\``);
  const revive = (): void => {
    onUse();
    if (state !== "withdrawn" || task !== Task.current) return;
    state = "open";
    wait = begin();
    if (timer) task.timers.add(timer);
    open();
  };
  return observe(promise, {
    onAwait() {
      isAwaited = true;
      revive();
    },
    onRace(isRacing) {
      if (isRacing) return revive();
      if (!givesWay || isAwaited || state !== "open" || task !== Task.current) return;
      askNumber(Ask.Cancel, wait);
      leave("withdrawn");
    },
  });
}

function armOf(port: unknown, message: unknown, user: string): Arm {
  const handle = portHandles.get(port as object);
  if (!handle)
    throw new TypeError(`${user} takes a port and then a message, as in self.rx, ACK, not ${describe(port)}`);
  return { member: handle.index, element: handle.element, type: listed(handle, "receives", message) };
}

function receive(name: string, arms: Arm[], timeout: unknown): Promise<object | undefined> {
  return promised({
    name,
    patience: patienceOf(timeout),
    begin: () => listen(Kind.Message, arms),
    conclude: end,
    givesWay: true,
  });
}

function select(...given: unknown[]): Promise<object | undefined> {
  const timeout = Array.isArray(given.at(-1)) ? undefined : given.pop();
  if (given.length === 0 || !given.every(Array.isArray))
    throw new TypeError("write select([self.rx, ACK], [self.rx, NAK], ms(5)), with or without the timeout");
  return receive(
    "select",
    given.map(([port, message]) => armOf(port, message, "select")),
    timeout,
  );
}

/** The reply's name and the timeout may each be left out. */
function call(to: unknown, request: unknown, ...rest: unknown[]): Promise<object | undefined> {
  const handle = outPort(to, "call");
  const { port, index, element } = handle;
  if (port.receives.length === 0)
    throw new TypeError(`the port \`${port.name}\` takes no reply; add one, as in \`receives DATA\``);
  const sent = listed(handle, "sends", request);
  const only = port.receives.length === 1 ? (port.receives[0] as number) : -1;
  const type = typeof rest[0] === "function" ? listed(handle, "receives", rest.shift()) : only;
  const begin = (): number => {
    const wait = listen(Kind.Reply, [{ member: index, element, type }]);
    try {
      pushMessage(typeAt(sent), request);
    } catch (error) {
      askNumber(Ask.Cancel, wait);
      throw error;
    }
    ask(Ask.Request, index, element, sent);
    return wait;
  };
  return promised({ name: "call", patience: patienceOf(rest[0]), begin, conclude: end });
}

function waitUntil(holds: unknown, timeout?: unknown): Promise<true | undefined> {
  if (typeof holds !== "function")
    throw new TypeError(`wait_until takes a function, as in wait_until(() => self.ready), not ${describe(holds)}`);
  const patience = patienceOf(timeout);
  if (holds()) return Promise.resolve(true);
  const begin = (): number => {
    for (const [wait, { task }] of conditions) if (!task.isListening(wait)) conditions.delete(wait);
    const wait = listen(Kind.Condition, [NO_ARM]);
    conditions.set(wait, { task: Task.current, holds: holds as () => unknown });
    return wait;
  };
  const conclude = (wait: number, isLate: boolean): true | undefined | typeof WAIT_ON => {
    const result = holds() ? true : undefined;
    if (!result && !isLate) return WAIT_ON;
    end(wait);
    return result;
  };
  return promised({ name: "wait_until", patience, begin, conclude });
}

/** For the solver, which tries the condition at times that have not come yet. */
export function testCondition(wait: number): void {
  const condition = conditions.get(wait);
  condition?.task.act(() => ask(Ask.Retest, Number(Boolean(condition.holds()))));
}

function lockOf(lock: unknown, user: string): number {
  const member = lockHandles.get(lock as object);
  if (member === undefined)
    throw new TypeError(`${user} takes a lock of the part's, as in self.bus, not ${describe(lock)}`);
  return member;
}

function acquire(lock: unknown): Promise<unknown> {
  const arm = { ...NO_ARM, member: lockOf(lock, "acquire") };
  return promised({ name: "acquire", patience: undefined, begin: () => listen(Kind.Lock, [arm]), conclude: end });
}

function release(lock: unknown): void {
  if (!askNumber(Ask.Unlock, lockOf(lock, "release")))
    throw new Error("this body does not hold the lock; `await acquire` it first");
}

function lock(held: unknown, work: unknown): Promise<unknown> {
  lockOf(held, "lock");
  if (typeof work !== "function")
    throw new TypeError("write `await lock(self.bus, async () => { … })`, or use `acquire` and `release`");
  const result = (async () => {
    await acquire(held);
    try {
      return await work();
    } finally {
      release(held);
    }
  })();
  const onUse = Task.current.expectUse(result, "this `lock`");
  return observe(result, { onAwait: onUse, onRace: onUse });
}

/** It takes every such message from now on, and keeps those that are not asked for yet. It ends after a gap of `timeout`. */
function stream(port: unknown, message: unknown, timeout?: unknown): AsyncIterableIterator<unknown> {
  const task = Task.current;
  const patience = patienceOf(timeout);
  const wait = listen(Kind.Message, [armOf(port, message, "stream")], true);
  const kept: unknown[] = [];
  const readers: (() => void)[] = [];
  let isOpen = true;
  task.listen(wait, () => {
    if (isOpen) kept.push(end(wait));
    readers.shift()?.();
  });
  askNumber(Ask.Await, wait);
  const close = async (): Promise<IteratorResult<unknown>> => {
    if (isOpen) askNumber(Ask.Cancel, wait);
    isOpen = false;
    task.forget(wait);
    for (const reader of readers.splice(0)) reader();
    return { done: true, value: undefined };
  };
  const next = async (): Promise<IteratorResult<unknown>> => {
    if (kept.length === 0 && isOpen) {
      const timer = patience === undefined ? undefined : task.startTimer(patience);
      if (timer) timer.fire = close;
      await new Promise<void>((resolve) => readers.push(resolve));
      if (timer) task.timers.remove(timer);
    }
    return kept.length > 0 ? { done: false, value: kept.shift() } : close();
  };
  const iterator = { next, return: close, [Symbol.asyncIterator]: () => iterator };
  return iterator;
}

/** The element of an array of ports that a message which was waited for came by. */
function indexOf(message: unknown): number {
  const element = (message as { [ELEMENT]?: number } | undefined)?.[ELEMENT];
  if (element === undefined)
    throw new TypeError(`indexOf takes what recv, select or stream gave, not ${describe(message)}`);
  return element;
}

export const listening = {
  recv: (port: unknown, message: unknown, timeout?: unknown) =>
    receive("recv", [armOf(port, message, "recv")], timeout),
  select,
  call,
  stream,
  wait_until: waitUntil,
  waitUntil,
  lock,
  acquire,
  release,
  indexOf,
};

// A task is one call of a body from the engine, with all that it awaits. It may await several things at once; the
// engine sees a single body, which waits for the earliest, or until another body settles something that it awaits.
import { Action, Ask, ask, askNumber, fail, host, pushAll, stackTrace, stop, takeScalar } from "./engine.ts";
import { flatRecordOf } from "./flat_records.ts";
import { model, type Signature, typeAt } from "./model.ts";
import { part } from "./part_numbers.ts";
import type { Place } from "./places.ts";
import { follow, type Owner } from "./promises.ts";
import { explainOverflow, isOverflow } from "./stack.ts";
import { type Alarm, makeTimer, type Timer, Timers } from "./timers.ts";
import { build, describe, flatten, zero } from "./values.ts";

export type Outcome = { value: unknown } | { error: unknown };

export type Callable = (...values: unknown[]) => unknown;

type Job = () => void;

/** Holds what a promise came to, once it has. */
export function watch(promise: Promise<unknown>): { outcome?: Outcome } {
  const watcher: { outcome?: Outcome } = {};
  promise.then(
    (value) => {
      watcher.outcome = { value };
    },
    (error) => {
      watcher.outcome = { error };
    },
  );
  return watcher;
}

function explain(error: unknown): string {
  if (isOverflow(error)) return explainOverflow(error);
  return error instanceof Error ? String(error) : `uncaught ${describe(error)}`;
}

const NONE: never[] = [];
const RETURNED_NOTHING = { outcome: { value: undefined } };
const BLANK = {
  isInGuard: false,
  isInExit: false,
  timers: new Timers(),
  thrownAt: "",
  state: "busy",
  watcher: {},
  gotos: NONE,
  spendings: NONE,
  inbox: NONE,
  callbacks: 0,
  received: null,
  part: 0,
  // An absent field is looked for in every prototype.
  afterPause: undefined,
  unawaited: undefined,
  waits: undefined,
};

/** Adds to a list that may still be the shared empty one. */
function withItem<Item>(list: Item[], item: Item): Item[] {
  if (list === NONE) return [item];
  list.push(item);
  return list;
}

export class Task implements Owner {
  /** The one whose code is running. */
  static current: Task;
  /** The one whose wait has just made the bytecode that called it wait. */
  static latestAsleep: Task | undefined;
  /** The callbacks of tasks that have returned. */
  private static strays: { task: Task; job: Job }[] = NONE;

  /** Who hears of each of the engine's waits, by its number. */
  private static readonly listeners = new Map<number, { task: Task; job: Job }>();

  // A task is made for every message, and QuickJS is slow to add a field or make an array. So these start with the
  // prototype's values, from `BLANK`, and a task has its own only once it changes them.
  declare readonly isInGuard: boolean;
  declare timers: Timers;
  declare thrownAt: string;
  /** Replaces asking the engine to resume it, when another task called it through bytecode. */
  declare wakeCaller: Job | undefined;
  declare private touched: Place[] | undefined;
  declare private state: "busy" | "asleep" | "returned" | "stopped";
  declare private watcher: { outcome?: Outcome };
  declare private gotos: { state: number; isLast: boolean; resume: Job }[];
  declare private spendings: { time: number; resume: Job }[];
  /** Settles the `goto` or the spending that ended its last turn. */
  declare private afterPause: Job | undefined;
  /** Its callbacks whose promises other tasks have settled. */
  declare private inbox: Job[];
  declare private unawaited: Set<{ what: string; trace: string }> | undefined;
  declare private waits: Set<number> | undefined;
  /** Its `setTimeout`s and the like, which it outlasts. */
  declare private callbacks: number;
  /** Null until it is asked for. */
  declare private received: unknown;
  declare private readonly part: number;
  declare private readonly isInExit: boolean;
  declare private readonly signature: Signature;
  declare readonly id: number;

  constructor(id: number, signature: Signature, start: Action) {
    this.id = id;
    this.signature = signature;
    if (model.usesGlobals) this.part = host.request(Ask.Part, 0, 0, 0) as number;
    if (start === Action.StartInGuard) this.isInGuard = true;
    else if (start === Action.StartInExit) this.isInExit = true;
  }

  /** The part's records and arrays that it has touched, by variable. */
  get places(): Place[] {
    this.touched ??= [];
    return this.touched;
  }

  message(): unknown {
    if (this.received !== null) return this.received;
    const type = model.types[host.request(Ask.Message, 0, 0, 0) as number];
    this.received = type && ((type.flat ?? flatRecordOf(type))?.takeFrozen() ?? build(type, takeScalar, Object.freeze));
    return this.received;
  }

  requireMayWait(): void {
    if (this.isInGuard) stop("this waits, but a guard or a delay must answer at once; move it to the action");
  }

  startTimer(delay: number): Timer {
    this.requireMayWait();
    const timer = makeTimer();
    this.setTimer(timer, delay);
    return timer;
  }

  setTimer(timer: Alarm, delay: number): void {
    if (this.timers === BLANK.timers) this.timers = new Timers();
    this.timers.set(timer, part.numbers[0] as number, delay);
  }

  /** Runs the job whenever that wait of the engine's is settled. */
  listen(wait: number, job: Job): void {
    Task.listeners.set(wait, { task: this, job });
    this.waits ??= new Set();
    this.waits.add(wait);
  }

  isListening(wait: number): boolean {
    return this.waits?.has(wait) ?? false;
  }

  forget(wait: number): void {
    Task.listeners.delete(wait);
    this.waits?.delete(wait);
  }

  /** Runs it as this task, outside any turn. */
  act(job: Job): void {
    const outer = Task.current;
    Task.current = this;
    try {
      job();
    } finally {
      Task.current = outer;
    }
  }

  /** It does not end until the function that this gives has been called, with an error if there was one. */
  hold(): (failure?: { error: unknown }) => void {
    this.callbacks++;
    return (failure) => {
      this.callbacks--;
      if (failure) this.watcher = { outcome: failure };
    };
  }

  /** Posts what the engine has settled to the tasks that listen, and says whether there was any. */
  private hearNews(): boolean {
    let hasNews = false;
    while (Task.listeners.size > 0) {
      const wait = askNumber(Ask.Settled);
      if (wait === 0) break;
      const listener = Task.listeners.get(wait);
      listener?.task.post(listener.job);
      hasNews = true;
    }
    return hasNews;
  }

  goTo(state: number, isLast: boolean): Promise<void> {
    if (this.isInGuard) stop("this runs `goto`, which a guard or a delay cannot; move it to the action");
    if (this.isInExit) {
      stop(
        "`goto` cannot run in an `on-exit`, since the state is already being left; move it to the transition's action",
      );
    }
    return new Promise((resume) => {
      this.gotos = withItem(this.gotos, { state, isLast, resume });
    });
  }

  /** Nothing else of the task runs while it spends, as on a real core. */
  spend(time: number): Promise<void> {
    if (this.isInGuard) stop("this takes time, but a guard or a delay must answer at once; move it to the action");
    if (!(time > 0)) return Promise.resolve();
    return new Promise((resume) => {
      this.spendings = withItem(this.spendings, { time, resume });
    });
  }

  /** Makes it an error for the task to end with this promise pending, unless the function that it gives is called. */
  expectUse(promise: Promise<unknown>, what: string): Job {
    const entry = { what, trace: stackTrace() };
    const forget = (): unknown => this.unawaited?.delete(entry);
    this.unawaited ??= new Set();
    this.unawaited.add(entry);
    follow(promise, forget, () => undefined);
    return forget;
  }

  /** What a body has left behind may run in a later body of its part. */
  mayRunNow(): boolean {
    return this === Task.current || (this.state === "returned" && this.part === Task.current?.part);
  }

  post(job: Job): void {
    if (this.state === "stopped") return;
    if (this.state === "returned") Task.strays = withItem(Task.strays, { task: this, job });
    else this.inbox = withItem(this.inbox, job);
    if (this.state !== "asleep") return;
    this.state = "busy";
    if (this.wakeCaller) this.wakeCaller();
    else ask(Ask.Wake, this.id);
  }

  /** These say whether the task is over. */
  begin(bodyOf: (callee: number, isLast: boolean) => Callable, callee: number, values?: unknown[]): boolean {
    try {
      const value = values ? bodyOf(callee, true)(...values) : bodyOf(callee, true)();
      if (value === undefined) this.watcher = RETURNED_NOTHING;
      else this.watcher = value instanceof Promise ? watch(value) : { outcome: { value } };
    } catch (error) {
      this.watcher = { outcome: { error } };
    }
    return this.proceed();
  }

  resume(): boolean {
    const timer = this.state === "asleep" ? this.timers.heap[0] : undefined;
    this.state = "busy";
    // It may have been woken early, or another task may have let go of the timer that it went to sleep for.
    const hasNews = timer && model.awaits && this.hearNews();
    if (timer && !hasNews && (!(model.usesGlobals || model.awaits) || timer.due <= (part.numbers[0] as number)))
      this.timers.fire(timer);
    if (this.afterPause) {
      this.afterPause();
      this.afterPause = undefined;
    }
    return this.proceed();
  }

  /** Nothing more of it runs. */
  drop(): boolean {
    this.end("stopped");
    return true;
  }

  private end(state: "returned" | "stopped"): void {
    this.state = state;
    if (this.waits) for (const wait of this.waits) this.forget(wait);
  }

  private proceed(): boolean {
    host.drain();
    while (this.inbox !== NONE || Task.strays !== NONE || (model.awaits && this.hearNews())) this.runPosted();
    const { outcome } = this.watcher;
    if (outcome && "error" in outcome) return this.failWith(outcome.error);
    if (model.takesTime && this.spendNext()) return false;
    const move = this.gotos !== NONE && this.gotos.shift();
    if (move) {
      const isOver = move.isLast && this.gotos.length === 0 && !this.unawaited?.size && this.callbacks === 0;
      this.afterPause = move.resume;
      ask(Ask.Goto, move.state, Number(isOver));
      if (isOver) this.end("returned");
      return isOver;
    }
    return outcome && this.callbacks === 0 ? this.finish(outcome.value) : this.sleep();
  }

  private spendNext(): boolean {
    const next = this.spendings.length > 0 ? this.spendings.shift() : undefined;
    const time = askNumber(Ask.Owed) + (next?.time ?? 0);
    if (time === 0) return false;
    this.afterPause = next?.resume;
    ask(Ask.Spend, time);
    return true;
  }

  private runPosted(): void {
    const { inbox } = this;
    this.inbox = NONE;
    for (const job of inbox) job();
    host.drain();
    const { strays } = Task;
    Task.strays = NONE;
    for (const { task, job } of strays) task.runStray(job);
  }

  /** Other bodies may await what it computes, as with `Promise.all`. But it has no turn in which to reach its part. */
  private runStray(job: Job): void {
    const { request } = host;
    const { numbers } = part;
    const settler = Task.current;
    const refuse = (): never => {
      request(Ask.Stray, this.part, 0, 0, stackTrace());
      throw new Error("this callback cannot reach its part, since its body has returned; await it in that body");
    };
    host.request = (kind, first, second, value) =>
      [Ask.Maths, Ask.Caught, Ask.Work, Ask.Wake].includes(kind) ? request(kind, first, second, value) : refuse();
    part.numbers = new Proxy(numbers, { get: refuse, set: refuse });
    Task.current = this;
    try {
      job();
      host.drain();
    } finally {
      Task.current = settler;
      host.request = request;
      part.numbers = numbers;
    }
  }

  private sleep(): boolean {
    const next = this.timers.heap[0];
    if (!next && !this.waits?.size && (!model.usesGlobals || this.isInGuard)) {
      fail("this body awaits a promise that nothing will settle; only `wait` lets time pass", "");
      return this.drop();
    }
    const delay = next ? next.due - (part.numbers[0] as number) + next.rest : Number.POSITIVE_INFINITY;
    host.request(Ask.Wait, Math.max(delay, 0), 0, 0);
    this.state = "asleep";
    Task.latestAsleep = this;
    return false;
  }

  private finish(value: unknown): boolean {
    const left = this.unawaited?.values().next().value;
    if (left) {
      fail(`${left.what} is never awaited; write \`await\` before it`, left.trace);
      return this.drop();
    }
    try {
      const { result, name } = this.signature;
      if (result >= 0) pushAll(flatten(typeAt(result), value ?? zero(typeAt(result)), `the result of ${name}`));
    } catch (error) {
      return this.failWith(error);
    }
    host.request(Ask.Finish, 0, 0, 0);
    this.end("returned");
    return true;
  }

  private failWith(error: unknown): boolean {
    fail(explain(error), error instanceof Error ? (error.stack ?? "") : this.thrownAt);
    return this.drop();
  }
}

Object.assign(Task.prototype, BLANK);

// A task is one call of a body from the engine, with all that it awaits. It may await several things at once; the
// engine sees a single body, which waits for the earliest.
import { Action, Ask, ask, askNumber, fail, host, pushAll, stackTrace, stop, takeScalar } from "./engine.ts";
import { type Signature, typeAt } from "./model.ts";
import type { Place } from "./places.ts";
import { build, describe, flatten, zero } from "./values.ts";

interface Pause {
  resume(): void;
}

export type Outcome = { value: unknown } | { error: unknown };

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
  if (!(error instanceof Error)) return `uncaught ${describe(error)}`;
  if (error.message === "stack overflow") return "the recursion is too deep; give it a way to end";
  return String(error);
}

export class Task {
  /** The one whose code is running. */
  static current: Task;

  /** The part's records and arrays that it has touched, by variable. */
  readonly places: Place[] = [];
  thrownAt = "";
  private watcher: { outcome?: Outcome } = {};
  private readonly waits: (Pause & { due: number })[] = [];
  private readonly gotos: (Pause & { state: number; isLast: boolean })[] = [];
  private pause: Pause | undefined;
  private readonly unawaited = new Set<{ what: string; trace: string }>();
  private received: { message: unknown } | undefined;

  constructor(
    private readonly signature: Signature,
    private readonly start: Action,
  ) {}

  message(): unknown {
    if (!this.received) {
      const type = askNumber(Ask.Message);
      this.received = { message: type < 0 ? undefined : build(typeAt(type), takeScalar, Object.freeze) };
    }
    return this.received.message;
  }

  wait(delay: number): Promise<void> {
    if (this.start === Action.StartInGuard)
      stop("this waits, but a guard or a delay must answer at once; move it to the action");
    const due = askNumber(Ask.Now) + delay;
    return new Promise((resume) => {
      // The latest stands first, so the next is taken from the end.
      this.waits.splice(this.waits.findLastIndex((other) => other.due > due) + 1, 0, { due, resume });
    });
  }

  goTo(state: number, isLast: boolean): Promise<void> {
    if (this.start === Action.StartInGuard)
      stop("this runs `goto`, which a guard or a delay cannot; move it to the action");
    if (this.start === Action.StartInExit) {
      stop(
        "`goto` cannot run in an `on-exit`, since the state is already being left; move it to the transition's action",
      );
    }
    return new Promise((resume) => this.gotos.push({ state, isLast, resume }));
  }

  /** Makes it an error for the task to end with this promise pending and never awaited. */
  mustBeAwaited<T>(promise: Promise<T>, what: string): Promise<T> {
    const entry = { what, trace: stackTrace() };
    const forget = (): boolean => this.unawaited.delete(entry);
    this.unawaited.add(entry);
    promise.then(forget, () => undefined);
    // Both `await` and `then` ask a promise for its constructor.
    const get = (): PromiseConstructor => {
      forget();
      return Promise;
    };
    return Object.defineProperty(promise, "constructor", { get });
  }

  /** These three say whether the task is over. */
  begin(body: () => unknown): boolean {
    try {
      const value = body();
      this.watcher = value instanceof Promise ? watch(value) : { outcome: { value } };
    } catch (error) {
      this.watcher = { outcome: { error } };
    }
    return this.proceed();
  }

  resume(): boolean {
    this.pause?.resume();
    return this.proceed();
  }

  private proceed(): boolean {
    host.drain();
    const { outcome } = this.watcher;
    if (outcome && "error" in outcome) return this.failWith(outcome.error);
    const move = this.gotos.shift();
    if (move) {
      const isOver = move.isLast && this.gotos.length === 0 && this.unawaited.size === 0;
      this.pause = move;
      ask(Ask.Goto, move.state, Number(isOver));
      return isOver;
    }
    if (outcome) return this.finish(outcome.value);
    const wait = this.waits.pop();
    this.pause = wait;
    if (wait) ask(Ask.Wait, Math.max(0, wait.due - askNumber(Ask.Now)));
    else fail("this body awaits a promise that nothing will settle; only `wait` lets time pass", "");
    return !wait;
  }

  private finish(value: unknown): boolean {
    for (const { what, trace } of this.unawaited) {
      fail(`${what} is never awaited; write \`await\` before it`, trace);
      return true;
    }
    try {
      const { result, name } = this.signature;
      if (result >= 0) pushAll(flatten(typeAt(result), value ?? zero(typeAt(result)), `the result of ${name}`));
    } catch (error) {
      return this.failWith(error);
    }
    ask(Ask.Finish);
    return true;
  }

  private failWith(error: unknown): boolean {
    fail(explain(error), error instanceof Error ? (error.stack ?? "") : this.thrownAt);
    return true;
  }
}

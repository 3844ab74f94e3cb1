// `wait`, and what becomes of one that loses a race.
import { delayOf } from "./arguments.ts";
import { model } from "./model.ts";
import { now } from "./part_numbers.ts";
import { follow, observe, privately, type Uses, usesOf } from "./promises.ts";
import { Task } from "./task.ts";

/** Checks a `wait` where it stands, so that an error has its line. */
export function delayOfStep(duration: unknown): number {
  const delay = typeof duration === "number" && duration >>> 0 === duration ? duration : delayOf(duration);
  if (Task.current.isInGuard) Task.current.requireMayWait();
  return delay;
}

/** One that stands right after `await`. */
export function awaitedWait(duration: unknown): Promise<void> {
  const { promise } = Task.current.startTimer(delayOfStep(duration));
  return model.usesGlobals ? privately(promise) : promise;
}

/** Gives the async function that translator/stepping.ts made a generator of. One timer serves all the waits of a call. */
export function stepped(body: (...values: unknown[]) => Generator<number>): (...values: unknown[]) => Promise<unknown> {
  return (...values) =>
    new Promise((resolve, reject) => {
      const task = Task.current;
      const steps = body(...values);
      const fire = (): void => {
        try {
          const { done, value } = steps.next();
          if (done) resolve(value);
          else task.setTimer(timer, value);
        } catch (error) {
          reject(error);
        }
      };
      const timer = { due: 0, rest: 0, order: 0, at: -1, fire };
      fire();
    });
}

/** One that may be kept or raced. While nothing waits for it, it is off the clock, and is garbage if nothing holds it. */
export function keptWait(delay: number): Promise<void> {
  const task = Task.current;
  const timer = task.startTimer(delay);
  const onUse = task.expectUse(timer.promise, "this `wait`");
  let isAwaited = false;
  let isLetGo = false;
  const revive = (): void => {
    onUse();
    if (!isLetGo) return;
    isLetGo = false;
    if (timer.due < now()) timer.fire();
    else if (task === Task.current) task.timers.add(timer);
    else task.post(() => task.timers.add(timer));
  };
  const uses: Uses = {
    onAwait() {
      isAwaited = true;
      revive();
    },
    onRace(isRacing) {
      if (isRacing) return revive();
      if (isAwaited || timer.at < 0) return;
      isLetGo = true;
      task.timers.remove(timer);
    },
  };
  return observe(timer.promise, uses);
}

/** `wait(…).then(answer)`, where `answer` does nothing but give or throw a constant, so that it may be let go too. */
export function answeredWait(wait: Promise<void>, answer: () => unknown): Promise<unknown> {
  const uses = usesOf(wait) as Uses;
  uses.onRace(true);
  return observe(follow(wait, answer, undefined), uses);
}

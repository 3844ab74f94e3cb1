// What runs in the script host beside the bodies, natively and in the page alike. The compiler puts it before them.
import { bodyOf, calls, takeArguments } from "./calls.ts";
import { Action, type Host, host } from "./engine.ts";
import { prepareGlobals } from "./globals.ts";
import { testCondition } from "./listening.ts";
import { type Model, model, type Signature } from "./model.ts";
import { part } from "./part_numbers.ts";
import { MOST_LEVELS, stack } from "./stack.ts";
import { Task } from "./task.ts";
import { prepareTypes } from "./values.ts";

// The stack that a call from TypeScript to TypeScript takes, when it goes through another language.
const NESTED_TURN_LEVELS = 12;

// The tasks under way. With no prototype, dropping one can run no code of a body's.
const tasks: Record<number, Task> = Object.create(null);

/** It comes once for every wait of every body, so it makes no closure and few calls. */
function enter(action: Action, id: number, callee: number): void {
  const outer = Task.current;
  let task = tasks[id];
  if (action === Action.Drop) {
    // An interrupt skips the end of its turn. Any task that it was reached through is dropped next.
    if (outer === task) Task.current = undefined as never;
    task?.drop();
    delete tasks[id];
    return;
  }
  if (action === Action.Test) {
    stack.left = MOST_LEVELS;
    testCondition(id);
    return;
  }

  const signature = model.signatures[callee] as Signature;
  const values = action === Action.Resume ? undefined : takeArguments(signature);
  // A task may be reached through another, whose pending jobs must not run as this one's.
  if (outer) host.drain();
  else calls.unawaited = 0;
  const { left } = stack;
  task ??= tasks[id] = new Task(id, signature, action);
  Task.current = task;
  Task.latestAsleep = undefined;
  stack.left = outer ? left - NESTED_TURN_LEVELS : MOST_LEVELS;
  if (values ? task.begin(callBody, callee, values) : task.resume()) delete tasks[id];
  stack.left = left;
  Task.current = outer;
}

function callBody(callee: number, values: unknown[]): unknown {
  return values.length === 0 ? bodyOf(callee, true)() : bodyOf(callee, true)(...values);
}

export default function load(described: Omit<Model, "bodies">, bodies: Model["bodies"]) {
  return (request: Host["request"], drain: Host["drain"], numbers: ArrayBuffer): typeof enter => {
    part.numbers = new Float64Array(numbers);
    Object.assign(model, described, { bodies });
    Object.assign(host, { request, drain });
    prepareTypes();
    prepareGlobals();
    return enter;
  };
}

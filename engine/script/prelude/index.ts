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

// The tasks that wait, or that another was reached through. With no prototype, dropping one can run no code of a body's.
const tasks: Record<number, Task> = Object.create(null);

function drop(id: number): void {
  // An interrupt skips the end of its turn. Any task that it was reached through is dropped next.
  const isCurrent = Task.current?.id === id;
  const task = isCurrent ? Task.current : tasks[id];
  if (isCurrent) Task.current = undefined as never;
  task?.drop();
  delete tasks[id];
}

/** It comes once for every message and every wait, so it makes no closure and few calls. */
function enter(action: Action, id: number, callee: number): void {
  if (action === Action.Drop) {
    drop(id);
    return;
  }
  if (action === Action.Test) {
    stack.left = MOST_LEVELS;
    testCondition(id);
    return;
  }

  const outer = Task.current;
  const { left } = stack;
  const starts = action !== Action.Resume;
  const signature = model.signatures[callee] as Signature;
  const values = starts && signature.parameters.length > 0 ? takeArguments(signature) : undefined;
  if (outer) {
    // The other's pending jobs must not run as this one's.
    host.drain();
    tasks[outer.id] = outer;
    stack.left = left - NESTED_TURN_LEVELS;
  } else {
    calls.unawaited = 0;
    stack.left = MOST_LEVELS;
  }
  const task = starts ? new Task(id, signature, action) : (tasks[id] as Task);
  Task.current = task;
  Task.latestAsleep = undefined;
  const isOver = starts ? task.begin(bodyOf, callee, values) : task.resume();
  if (isOver) delete tasks[id];
  else if (starts) tasks[id] = task;
  stack.left = left;
  Task.current = outer;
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

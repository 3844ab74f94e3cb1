// What runs in the script host beside the bodies, natively and in the page alike. The compiler puts it before them.
import { bodyOf, forgetCalls, takeArguments } from "./calls.ts";
import { Action, type Host, host } from "./engine.ts";
import { prepareGlobals } from "./globals.ts";
import { testCondition } from "./listening.ts";
import { type Model, model, row } from "./model.ts";
import { MOST_LEVELS, stack } from "./stack.ts";
import { Task } from "./task.ts";
import { prepareTypes } from "./values.ts";

// The stack that a call from TypeScript to TypeScript takes, when it goes through another language.
const NESTED_TURN_LEVELS = 12;

// The tasks under way. With no prototype, dropping one can run no code of a body's.
const tasks: Record<number, Task> = Object.create(null);

/** A task may be reached through another, whose pending jobs must not run as this one's. */
function finishOuterJobs(): void {
  if (Task.current) host.drain();
}

function takeTurn(id: number, task: Task, turn: () => boolean): void {
  const outer = Task.current;
  const { left } = stack;
  if (!outer) forgetCalls();
  tasks[id] = task;
  Task.current = task;
  Task.latestAsleep = undefined;
  stack.left = outer ? left - NESTED_TURN_LEVELS : MOST_LEVELS;
  if (turn()) delete tasks[id];
  stack.left = left;
  Task.current = outer;
}

function start(action: Action, id: number, callee: number): void {
  const signature = row(model.signatures, callee);
  const values = takeArguments(signature);
  finishOuterJobs();
  const task = new Task(id, signature, action);
  takeTurn(id, task, () => task.begin(() => bodyOf(callee, true)(...values)));
}

function enter(action: Action, id: number, callee: number): void {
  if (action === Action.Drop) {
    // An interrupt skips the end of its turn. Any task that it was reached through is dropped next.
    if (Task.current === tasks[id]) Task.current = undefined as never;
    tasks[id]?.drop();
    delete tasks[id];
  } else if (action === Action.Test) {
    stack.left = MOST_LEVELS;
    testCondition(id);
  } else if (action === Action.Resume) {
    const task = row(tasks, id);
    finishOuterJobs();
    takeTurn(id, task, () => task.resume());
  } else {
    start(action, id, callee);
  }
}

export default function load(described: Omit<Model, "bodies">, bodies: Model["bodies"]) {
  return (request: Host["request"], drain: Host["drain"]): typeof enter => {
    Object.assign(model, described, { bodies });
    Object.assign(host, { request, drain });
    prepareTypes();
    prepareGlobals();
    return enter;
  };
}

// Calls of bodies, from the engine and from each other. `self.f(x)` gives f's result at once if f does not wait, and
// a promise of it if f does.
import { api, makeGoto, makeTable, makeType } from "./api.ts";
import { builtIns, ofParts } from "./built_ins.ts";
import { Ask, askNumber, CallOutcome, host, pushAll, type Scalar, stop, takeScalar } from "./engine.ts";

import { type Binding, type Body, type Component, model, row, type Signature, type Type, typeAt } from "./model.ts";
import { observe, privately } from "./promises.ts";
import { makeSelf, strictObject } from "./self.ts";
import { stack, tooDeep } from "./stack.ts";
import { type Callable, Task, watch } from "./task.ts";
import { build, flatten, zero } from "./values.ts";

// The stack that `self.f()` takes: three calls in this file, and two for a body that may wait.
const CALL_LEVELS = 5;

/** What the translator has seen of a call, a bit each. It picks the `self` that the call goes through. */
enum Manner {
  Plain = 0,
  /** It is the last act of its task. */
  Last = 1,
  Awaited = 2,
}

const selves = new Map<Component, object[]>();

/**
 * How many of the calls under way are not awaited. Inside one of them, nothing may pause for a wcet. An interrupted body
 * skips its `finally`s, so each turn from the engine counts afresh.
 */
export const calls = { unawaited: 0 };

function selfOf(component: Component, manner: Manner): object {
  const made = selves.get(component) ?? [];
  selves.set(component, made);
  made[manner] ??= makeSelf(
    component,
    (callee) =>
      (...values) =>
        call(callee, values, manner),
  );
  return made[manner];
}

/** Gives a name's value for one call of the body. */
type Supplier = (isLast: boolean) => unknown;

function always(value: unknown): Supplier {
  return () => value;
}

function unlessGlobal(name: string, value: unknown): Supplier {
  return model.usesGlobals ? () => (name in globalThis ? Reflect.get(globalThis, name) : value) : always(value);
}

function supplierOfApi(name: string, component: Component | undefined): Supplier {
  // A top-level function has no component.
  if (!component) return always(api[name]);
  switch (name) {
    case "self":
      return always(selfOf(component, Manner.Plain));
    case "$self":
      return (isLast) => selfOf(component, isLast ? Manner.Last : Manner.Plain);
    case "$awaitedSelf":
      return always(selfOf(component, Manner.Awaited));
    case "$lastAwaitedSelf":
      return (isLast) => selfOf(component, isLast ? Manner.Last | Manner.Awaited : Manner.Awaited);
    case "goto":
      return always(makeGoto(component, false));
    case "$goto":
      return (isLast) => makeGoto(component, isLast);
    case "msg":
      return () => Task.current.message();
    case "index":
      return () => {
        const element = askNumber(Ask.PortIndex);
        return element < 0 ? undefined : element;
      };
    default:
      return always(api[name]);
  }
}

function supplierOf(binding: Binding, component: Component | undefined): Supplier {
  switch (binding.kind) {
    case "api":
      return supplierOfApi(binding.name, component);
    case "field":
      return () => (Task.current.message() as Record<string, unknown> | undefined)?.[binding.name];
    case "builtIn": {
      const { name } = binding;
      const refuse = (): never =>
        stop(`a top-level function has no part, so it cannot use \`${name}\`; do that in its caller`);
      return unlessGlobal(name, builtIns[name] ?? (component ? ofParts[name] : refuse));
    }
    case "library": {
      const library = strictObject(binding.name);
      for (const [name, member] of binding.members)
        Object.defineProperty(library, name, { value: supplierOf(member, component)(false) });
      return unlessGlobal(binding.name, library);
    }
    case "type":
      return always(makeType(typeAt(binding.type)));
    case "table":
      return always(makeTable(binding.name, binding.table, binding.axes));
    case "function":
      return always((...values: unknown[]) => call(binding.callee, values, Manner.Plain));
    case "constant": {
      let next = 0;
      return always(build(typeAt(binding.type), () => row(binding.scalars, next++), Object.freeze));
    }
  }
}

/** A body with the values of its names. Only those that are `unsteady` are supplied again at each call. */
interface BoundBody {
  values: unknown[];
  unsteady: { at: number; supply: Supplier }[];
  /** If there are none. */
  steady: Callable | undefined;
}

const suppliers: Record<number, Supplier[]> = Object.create(null);
/** By twice the body's number, and one more if it is last. */
const boundBodies: Record<number, BoundBody> = Object.create(null);

function isSteady(binding: Binding): boolean {
  if (binding.kind === "api") return binding.name !== "msg" && binding.name !== "index";
  return binding.kind !== "field" && !(model.usesGlobals && (binding.kind === "builtIn" || binding.kind === "library"));
}

function bind(callee: number, isLast: boolean): BoundBody {
  const { bindings, make } = model.bodies[callee] as Body;
  const component = model.components[row(model.signatures, callee).component];
  suppliers[callee] ??= bindings.map((binding) => supplierOf(binding, component));
  const unsteady: BoundBody["unsteady"] = [];
  const values = suppliers[callee].map((supply, at) => {
    if (isSteady(row(bindings, at))) return supply(isLast);
    unsteady.push({ at, supply });
    return undefined;
  });
  return { values, unsteady, steady: unsteady.length === 0 ? Reflect.apply(make, undefined, values) : undefined };
}

/** A TypeScript body, for one call. `isLast` says that the task does nothing after it. */
export function bodyOf(callee: number, isLast: boolean): Callable {
  const key = 2 * callee + (isLast ? 1 : 0);
  boundBodies[key] ??= bind(callee, isLast);
  const { values, unsteady, steady } = boundBodies[key];
  if (steady) return steady;
  for (let i = 0; i < unsteady.length; i++) {
    const { at, supply } = unsteady[i] as BoundBody["unsteady"][number];
    values[at] = supply(isLast);
  }
  return Reflect.apply((model.bodies[callee] as Body).make, undefined, values);
}

export function takeArguments({ parameters }: Signature): unknown[] {
  const values: unknown[] = [];
  for (let i = 0; i < parameters.length; i++)
    values[i] = build(model.types[parameters[i] as number] as Type, takeScalar);
  return values;
}

function takeResult({ result }: Signature): unknown {
  return result < 0 ? undefined : build(model.types[result] as Type, takeScalar);
}

/** The value as its declared type holds it. */
function asResult(signature: Signature, value: unknown): unknown {
  if (signature.result < 0) return undefined;
  const type = typeAt(signature.result);
  pushAll(flatten(type, value ?? zero(type), `the result of ${signature.name}`));
  askNumber(Ask.Convert, signature.result);
  return takeResult(signature);
}

async function callAfter(wcet: number, callee: number, signature: Signature, isLast: boolean, values: unknown[]) {
  await privately(Task.current.spend(wcet));
  return asResult(signature, await bodyOf(callee, isLast)(...values));
}

function callTypeScript(callee: number, signature: Signature, isLast: boolean): unknown {
  askNumber(Ask.ConvertArguments, callee);
  const values = takeArguments(signature);
  const wcet = signature.hasWcet ? askNumber(Ask.Wcet, callee, calls.unawaited) : 0;
  if (wcet > 0) return callAfter(wcet, callee, signature, isLast, values);
  stack.left -= CALL_LEVELS;
  try {
    if (stack.left < 0) tooDeep();
    const result = bodyOf(callee, isLast)(...values);
    if (!(result instanceof Promise)) return asResult(signature, result);
    const watcher = watch(result);
    host.drain();
    if (!watcher.outcome) return result.then((value) => asResult(signature, value));
    if ("error" in watcher.outcome) throw watcher.outcome.error;
    return asResult(signature, watcher.outcome.value);
  } finally {
    stack.left += CALL_LEVELS;
  }
}

/** It ends sooner if the bytecode's `wait` is settled, or if TypeScript that the bytecode called is woken. */
function waitWithBytecode(delay: number, wait: number): Promise<void> {
  const task = Task.current;
  const timer = task.startTimer(delay);
  if (wait > 0) {
    const { fire } = timer;
    timer.fire = () => {
      task.forget(wait);
      fire();
    };
    task.listen(wait, () => task.timers.fire(timer));
  }
  if (Task.latestAsleep) Task.latestAsleep.wakeCaller = () => task.post(() => task.timers.fire(timer));
  Task.latestAsleep = undefined;
  return timer.promise;
}

function pauseFor(outcome: CallOutcome, isLast: boolean): [body: number, Promise<void>] {
  const body = askNumber(Ask.Take);
  const value = askNumber(Ask.Take);
  if (outcome === CallOutcome.Spends) return [body, Task.current.spend(value)];
  return [
    body,
    outcome === CallOutcome.Waits
      ? waitWithBytecode(value, askNumber(Ask.Take))
      : Task.current.goTo(value, isLast && body < 0),
  ];
}

async function followBytecode(signature: Signature, first: CallOutcome, isLast: boolean): Promise<unknown> {
  for (let outcome = first; outcome !== CallOutcome.Returned; ) {
    const [body, pause] = pauseFor(outcome, isLast);
    await privately(pause);
    if (body < 0) return undefined;
    outcome = askNumber(Ask.ResumeCall, body, calls.unawaited);
  }
  return takeResult(signature);
}

function callBytecode(callee: number, signature: Signature, isLast: boolean): unknown {
  const outcome: CallOutcome = host.request(Ask.Call, callee, calls.unawaited, 0) as number;
  return outcome === CallOutcome.Returned ? takeResult(signature) : followBytecode(signature, outcome, isLast);
}

function call(callee: number, values: unknown[], manner: Manner): unknown {
  const isLast = (manner & Manner.Last) !== 0;
  const signature = model.signatures[callee] as Signature;
  const { name, parameters } = signature;
  if (values.length !== parameters.length) {
    throw new TypeError(
      `${name} takes ${parameters.length} argument${parameters.length === 1 ? "" : "s"}, not ${values.length}`,
    );
  }
  const scalars: Scalar[] = [];
  for (let i = 0; i < parameters.length; i++) {
    const type = model.types[parameters[i] as number] as Type;
    if (type.isNumber && Number.isFinite(values[i])) scalars[scalars.length] = values[i] as number;
    else flatten(type, values[i], `argument ${i + 1} of ${name}`, scalars);
  }
  pushAll(scalars);
  const outerCalls = calls.unawaited;
  if (!(manner & Manner.Awaited)) calls.unawaited++;
  let result: unknown;
  try {
    result = (callee in model.bodies ? callTypeScript : callBytecode)(callee, signature, isLast);
  } finally {
    calls.unawaited = outerCalls;
  }
  if (isLast || !(result instanceof Promise)) return result;
  const onUse = Task.current.expectUse(result, `self.${name}(…), which waits,`);
  return observe(result, { onAwait: onUse, onRace: onUse });
}

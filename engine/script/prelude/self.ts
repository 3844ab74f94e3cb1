// `self`: a component's variables, ports and functions. One object serves all its parts, since the engine knows whose
// body is running.
import { Ask, askNumber } from "./engine.ts";
import { type Component, model, type Port, row, typeAt } from "./model.ts";
import { Place } from "./places.ts";
import { Task } from "./task.ts";
import { choices } from "./values.ts";

export interface PortHandle {
  port: Port;
  index: number;
  /** -1 for a whole array of ports. */
  element: number;
}

export const portHandles = new WeakMap<object, PortHandle>();
export const lockHandles = new WeakMap<object, number>();
export const statisticHandles = new WeakMap<object, { index: number; isOverTime: boolean }>();

// JavaScript itself asks any object for these.
const ASKED_OF_ANYTHING = new Set(["then", "toJSON"]);

/** An object on which a slip in a name is an error, not `undefined`. */
export function strictObject(name: string): Record<string, unknown> {
  const refuse = (key: string | symbol, object: object): never => {
    throw new ReferenceError(`${name} has no \`${String(key)}\`${choices(Object.getOwnPropertyNames(object))}`);
  };
  const fallback: ProxyHandler<object> = {
    get: (plain, key, object) =>
      typeof key === "symbol" || key in plain || ASKED_OF_ANYTHING.has(key)
        ? Reflect.get(plain, key)
        : refuse(key, object),
    set: (_, key, __, object) => refuse(key, object),
  };
  return Object.create(new Proxy({}, fallback));
}

/** Defines `a.b[2].c`, with the objects on the way. */
function definePath(root: object, path: string, property: PropertyDescriptor): void {
  const steps = path.split(/[.[\]]+/);
  const last = steps.pop() ?? "";
  let owner = root as Record<string, unknown>;
  for (const step of steps) {
    if (!Object.hasOwn(owner, step))
      Object.defineProperty(owner, step, { value: strictObject(step), enumerable: true });
    owner = owner[step] as Record<string, unknown>;
  }
  if (!Object.hasOwn(owner, last)) Object.defineProperty(owner, last, property);
}

function defineVariables(self: object, component: Component): void {
  component.variables.forEach(({ name, type, readOnly }, index) => {
    const make = (): Place => new Place(typeAt(type), `self.${name}`, index, readOnly);
    if (typeAt(type).isScalar) {
      const shared = make();
      definePath(self, name, { get: shared.read.bind(shared), set: shared.write.bind(shared), enumerable: true });
      return;
    }
    const place = (): Place => {
      const { places } = Task.current;
      places[index] ??= make();
      return places[index];
    };
    definePath(self, name, { get: () => place().read(), set: (value) => place().write(value), enumerable: true });
  });
}

function makePort(port: Port, index: number, element: number): object {
  const object = strictObject(`the port ${port.name}`);
  port.driven.forEach((path, number) => {
    definePath(object, `${path}.output`, {
      get: () => askNumber(Ask.Output, index, element, number),
      enumerable: true,
    });
  });
  portHandles.set(object, { port, index, element });
  return object;
}

function definePorts(self: object, component: Component): void {
  component.ports.forEach((port, index) => {
    const { length } = port;
    let made: object | undefined;
    const get = (): object => {
      made ??=
        length === 0
          ? makePort(port, index, 0)
          : Object.freeze(Array.from({ length }, (_, i) => makePort(port, index, i)));
      if (length > 0) portHandles.set(made, { port, index, element: -1 });
      return made;
    };
    Object.defineProperty(self, port.name, { get });
  });
}

function defineLocksAndStatistics(self: object, { locks, statistics }: Component): void {
  locks.forEach((name, index) => {
    const lock = strictObject(`the lock ${name}`);
    lockHandles.set(lock, index);
    Object.defineProperty(self, name, { value: lock });
  });
  statistics.forEach(({ name, isOverTime }, index) => {
    const statistic = strictObject(`the statistic ${name}`);
    model.figures.forEach((figure, which) => {
      Object.defineProperty(statistic, figure, { get: () => askNumber(Ask.Figure, index, which), enumerable: true });
    });
    statisticHandles.set(statistic, { index, isOverTime });
    Object.defineProperty(self, name, { value: statistic });
  });
}

export function makeSelf(component: Component, caller: (callee: number) => (...values: unknown[]) => unknown): object {
  const self = strictObject(component.name);
  defineVariables(self, component);
  definePorts(self, component);
  defineLocksAndStatistics(self, component);
  for (const callee of component.functions) {
    definePath(self, row(model.signatures, callee).name, { value: caller(callee) });
  }
  return self;
}

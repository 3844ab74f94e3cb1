// Regions, history, conflicts and joins against XState, on seeded random machines. The machines keep to what XState does as
// SCXML does; tests/models/machines has the rest.
import { expect, test } from "vitest";
import { createActor, createMachine } from "xstate";
import { archecOutput, temporaryModel } from "../support/archec.ts";
import { Random } from "../support/random.ts";

interface State {
  name: string;
  kind: "state" | "final" | "parallel" | "history" | "deep-history";
  parent?: State;
  children: State[];
  /** The initial child, or a history's default. */
  first?: State;
  transitions: { message: string; least: number; target?: State }[];
}

interface Message {
  type: string;
  n: number;
}

const MOVING = ["A", "B", "C"];
const MESSAGES = [...MOVING, "STAY", "DEPTH2", "DEPTH3"];
const isHistory = (state: State): boolean => state.kind.endsWith("history");
const substates = (state: State): State[] => state.children.filter((child) => !isHistory(child));
const descendants = (state: State): State[] => state.children.flatMap((child) => [child, ...descendants(child)]);
const ancestors = (state: State): State[] => (state.parent ? [state.parent, ...ancestors(state.parent)] : []);

function randomTree(random: Random, name: string, depth: number, parent?: State): State {
  const state: State = { name, kind: "state", parent, children: [], transitions: [] };
  if (depth === 0 || (parent && random.chance(parent.kind === "parallel" ? 0.1 : 0.35))) return state;
  if (parent && random.chance(0.4)) state.kind = "parallel";
  state.children = random.several(2, 3, (index) => randomTree(random, `${name}${index}`, depth - 1, state));
  if (state.kind === "parallel") return state;
  state.first = random.pick(state.children);
  if (parent && random.chance(0.6)) {
    const kind = random.pick(["history", "deep-history"] as const);
    const first = random.chance(0.5) ? random.pick(state.children) : undefined;
    state.children.push({ name: `${name}H`, kind, parent: state, children: [], first, transitions: [] });
  }
  return state;
}

// XState does not leave a parallel state for a move between its regions, and moves to a history from inside its parent
// by what is remembered.
function isComparable(source: State, target: State): boolean {
  const around = ancestors(source).find((outer) => ancestors(target).includes(outer));
  if (!isHistory(target)) return around?.kind === "state";
  return around?.kind === "state" && around !== target.parent;
}

// XState asks the states around a parallel state only when none of its regions has a transition, and SCXML when any has
// none. That shows when an outer region preempts the inner transition, so these states get messages of their own.
function standsBetweenParallels(state: State): boolean {
  const isParallel = (other: State): boolean => other.kind === "parallel";
  return ancestors(state).some(isParallel) && [state, ...descendants(state)].some(isParallel);
}

function randomMachine(random: Random): State {
  const root = randomTree(random, "S", random.integer(2, 4));
  const all = descendants(root);
  for (const source of all.filter((state) => !isHistory(state))) {
    const targets = all.filter((target) => isComparable(source, target));
    const near = targets.filter((target) => ancestors(target).includes(source.parent as State));
    source.transitions = random.several(0, source.children.length === 0 ? 5 : 2, () => ({
      message: standsBetweenParallels(source) ? `DEPTH${ancestors(source).length}` : random.pick(MOVING),
      least: random.integer(0, 2),
      target: random.pick(near.length > 0 && random.chance(0.85) ? near : targets),
    }));
    if (source.children.length === 0 && random.chance(0.3)) source.transitions.push({ message: "STAY", least: 0 });
  }
  return root;
}

const isDone = (state: State): boolean =>
  state.kind === "parallel" ? state.children.every(isDone) : state.children.some(({ kind }) => kind === "final");

// A state that is entered by default is never done at once, and a join leads to a plain state, so no run is endless.
function withJoins(random: Random, root: State): State {
  const all = descendants(root);
  const ends: State[] = [];
  for (const parent of all.filter(
    (state) => state.kind === "state" && state.children.length > 0 && random.chance(0.9),
  )) {
    const end: State = { name: `${parent.name}F`, kind: "final", parent, children: [], transitions: [] };
    for (const source of substates(parent).filter((child) => !standsBetweenParallels(child)))
      source.transitions.unshift({ message: random.pick(MOVING), least: random.integer(0, 1), target: end });
    ends.push(end);
  }
  for (const end of ends) end.parent?.children.push(end);
  for (const source of all.filter((state) => isDone(state) && random.chance(0.8))) {
    const targets = all.filter(
      (target) =>
        !isHistory(target) && isComparable(source, target) && ancestors(target).includes(source.parent as State),
    );
    source.transitions.push({
      message: "done",
      least: 0,
      target: targets.length > 0 && random.chance(0.8) ? random.pick(targets) : undefined,
    });
  }
  return root;
}

function asArche(state: State): string {
  const { name, kind, first } = state;
  if (isHistory(state)) return `pseudo ${kind} ${name}  ${first ? `${name} -> ${first.name}` : ""}`;
  const log = (text: string): string => `\`\`\`arche log "${text}" \`\`\``;
  const members = [
    ...(state.parent ? [`on-enter ${log(`enter ${name}`)}`, `on-exit ${log(`exit ${name}`)}`] : []),
    ...(first ? [`initial ${first.name}`] : []),
    ...state.children.map(asArche),
    ...state.transitions.map(
      ({ message, least, target }, index) =>
        `${name} ${target ? `-> ${target.name}` : ""} on ${message} ${message === "done" ? "" : `[n >= ${least}]`} do ${log(`act ${name} ${index}`)}`,
    ),
  ];
  const heading = state.parent ? `${kind === "state" ? "" : `${kind} `}state ${name}` : "states";
  return `${heading} {\n${members.join("\n")}\n}`;
}

function asXState(state: State, lines: string[]): object {
  const { name, kind, first } = state;
  if (isHistory(state)) {
    return { id: name, type: "history", history: kind === "history" ? "shallow" : "deep", target: first?.name };
  }
  const log = (text: string) => () => lines.push(text);
  const on: Record<string, object[]> = {};
  for (const [index, { message, least, target }] of state.transitions.entries()) {
    const type = message === "done" ? `xstate.done.state.${name}` : message;
    on[type] ??= [];
    on[type].push({
      ...(target && { target: `#${target.name}`, reenter: true }),
      guard: ({ event }: { event: Message }) => (event.n ?? 0) >= least,
      actions: log(`act ${name} ${index}`),
    });
  }
  return {
    id: name,
    on,
    ...(state.parent && { entry: log(`enter ${name}`), exit: log(`exit ${name}`) }),
    ...(kind === "state" ? { initial: first?.name } : { type: kind }),
    states: Object.fromEntries(state.children.map((child) => [child.name, asXState(child, lines)])),
  };
}

type StateValue = string | { [name: string]: StateValue };

function leavesOf(state: State, value: StateValue): string[] {
  if (typeof value === "string") return [value];
  if (state.children.length === 0) return [state.name];
  return substates(state).flatMap((child) => (value[child.name] ? leavesOf(child, value[child.name] ?? "") : []));
}

/** For the start and for each message: what was logged, and then the active leaves. */
function runXState(root: State, messages: Message[]): string[][] {
  const lines: string[] = [];
  const actor = createActor(createMachine(asXState(root, lines) as never)).start();
  const step = (): string[] => [...lines.splice(0), leavesOf(root, actor.getSnapshot().value as StateValue).join(", ")];
  const steps = [step()];
  for (const message of messages) {
    actor.send(message as never);
    steps.push(step());
  }
  return steps;
}

function runArche(roots: State[], messages: Message[]): string[][][] {
  const model = temporaryModel(`${MESSAGES.map((name) => `message ${name} { n: int32 }`).join("\n")}
    component Driver {
      out tx: data sends ${MESSAGES}
      fn main() \`\`\`arche ${messages.map(({ type, n }) => `wait 1ns; send tx ${type} { n: ${n} }`).join("\n")} \`\`\`
    }
    ${roots.map((root, i) => `component M${i} { in rx: data\n${asArche(root)} }`).join("\n")}
    system All { part driver: Driver ${roots.map((_, i) => `part m${i}: M${i}  driver.tx -> m${i}.rx`).join("\n")} }`);
  const events: { t: number; kind: string; part?: string; text: string; to: string }[] = JSON.parse(
    archecOutput(["sim", model, "--json"]),
  ).events;
  return roots.map((_, index) => {
    const own = events.filter((event) => event.part === `m${index}`);
    let leaves = "";
    return Array.from({ length: messages.length + 1 }, (_, time) => {
      const now = own.filter((event) => event.t === time);
      leaves = now.findLast((event) => event.kind === "state")?.to ?? leaves;
      return [...now.filter((event) => event.kind === "log").map((event) => event.text), leaves];
    });
  });
}

function expectSameAsXState(seed: number, make: (random: Random) => State): { roots: State[]; runs: string[][][] } {
  const random = new Random(seed);
  const roots = random.several(100, 100, () => make(random));
  const messages = random.several(40, 40, () => ({
    type: random.pick([...MOVING, ...MESSAGES]),
    n: random.integer(0, 2),
  }));
  const runs = runArche(roots, messages);
  for (const [index, root] of roots.entries()) expect(runs[index], asArche(root)).toEqual(runXState(root, messages));
  return { roots, runs };
}

test.each([1, 2, 3, 4])("100 random machines exit, act and enter exactly as in XState (seed %i)", (seed) => {
  const { runs } = expectSameAsXState(seed, randomMachine);
  const movesSeveralRegions = (step: string[]): boolean =>
    step.filter((line) => line.startsWith("act")).length > 1 && step.some((line) => line.startsWith("exit"));
  expect(runs.flat().filter(movesSeveralRegions).length).toBeGreaterThan(30);
});

test.each([1, 2, 3, 4])("100 random machines with final states join exactly as in XState (seed %i)", (seed) => {
  const joinsRegions = ({ kind, transitions }: State): boolean =>
    kind === "parallel" && transitions.at(-1)?.message === "done";
  const { roots, runs } = expectSameAsXState(seed, (random) => {
    for (;;) {
      const root = withJoins(random, randomMachine(random));
      if (descendants(root).some(joinsRegions)) return root;
    }
  });
  const parallelJoins = roots.flatMap((root, index) => {
    const joins = descendants(root)
      .filter(joinsRegions)
      .map(({ name, transitions }) => `act ${name} ${transitions.length - 1}`);
    return runs[index].flat().filter((line) => joins.includes(line));
  });
  expect(parallelJoins.length).toBeGreaterThan(10);
});

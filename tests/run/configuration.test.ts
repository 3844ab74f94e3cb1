// Whatever mix of regions, choices, histories, timers, waits and `goto`s a machine has, its states are entered and left
// in pairs, and it comes to rest in a legal configuration that the last `state` event shows.
import { expect, test } from "vitest";
import { archec, temporaryModel } from "../support/archec.ts";
import { Random } from "../support/random.ts";

interface State {
  name: string;
  isParallel: boolean;
  parent?: State;
  children: State[];
}

interface TraceEvent {
  kind: string;
  part?: string;
  text: string;
  to: string;
}

const fenced = (code: string): string => `\`\`\`arche ${code} \`\`\``;

class RandomMachine {
  readonly states: State[] = [];
  readonly root: State;
  private readonly pseudostates: string[] = [];

  constructor(private readonly random: Random) {
    this.root = this.grow("S", random.integer(2, 4));
  }

  // `fuel` ends every cycle that takes no time, and brings the machine to rest.
  write(name: string): string {
    const transitions = this.states.flatMap((state) => this.random.several(0, 3, () => this.transition(state.name)));
    return `component ${name} {
      var fuel: int32
      in rx: data
      fn go() -> bool ${fenced("fuel -= 1; return fuel > 0 and rand() < 0.7")}
      fn main() ${fenced(`fuel = 150; for i in 0..10 { wait 7ms; goto ${this.target()} }`)}
      states { ${this.contents(this.root)}\n${this.transition("*")}\n${transitions.join("\n")} }
    }`;
  }

  private grow(name: string, depth: number, parent?: State): State {
    const { random } = this;
    const state: State = { name, isParallel: false, parent, children: [] };
    if (parent) this.states.push(state);
    if (depth === 0 || (parent && random.chance(0.3))) return state;
    state.isParallel = parent !== undefined && random.chance(0.45);
    state.children = random.several(2, 3, (index) => this.grow(`${name}${index}`, depth - 1, state));
    this.pseudostates.push(`${name}Choice`, `${name}History`);
    return state;
  }

  private target(): string {
    return this.random.chance(0.35) ? this.random.pick(this.pseudostates) : this.random.pick(this.states).name;
  }

  private detour(): string {
    return this.random.pick(["", "", "", "wait 1ms", `if go() { goto ${this.target()} }`]);
  }

  private transition(source: string): string {
    const { random } = this;
    const trigger = random.pick(["on GO", "on GO", "on GO", 'on "after 3ms"', "when", ""]);
    const arrow = random.chance(0.9) ? `-> ${this.target()}` : "";
    return `${source} ${arrow} ${trigger} [go()] do ${fenced(this.detour())}`;
  }

  private contents({ name, isParallel, children }: State): string {
    const { random } = this;
    if (children.length === 0) return "";
    const child = (): string => random.pick(children).name;
    const action = (): string => `do ${fenced(this.detour())}`;
    const members = children.map(
      (state) => `${state.isParallel ? "parallel " : ""}state ${state.name} {
        on-enter ${fenced(`log "+${state.name}"; ${this.detour()}`)}
        on-exit ${fenced(`log "-${state.name}"; ${random.chance(0.2) ? "wait 1ms" : ""}`)}
        ${this.contents(state)}
      }`,
    );
    members.push(`pseudo choice ${name}Choice`, `pseudo ${random.pick(["history", "deep-history"])} ${name}History`);
    members.push(`${name}Choice -> ${this.target()} [go()] ${action()}`);
    const isInitial = !isParallel && random.chance(0.3);
    if (isInitial) members.push(`initial ${name}${random.pick(["Choice", "History"])}`);
    if (isInitial || random.chance(0.8)) members.push(`${name}Choice -> ${child()}`);
    if (random.chance(0.5)) members.push(`${name}History -> ${child()} ${action()}`);
    return members.join("\n");
  }
}

function firstFault({ root, states }: RandomMachine, events: TraceEvent[]): string | undefined {
  const active = new Set([root]);
  const activeIn = (state: State): State[] => state.children.filter((child) => active.has(child));
  for (const { text } of events.filter((event) => event.kind === "log")) {
    const state = states.find(({ name }) => name === text.slice(1)) as State;
    const parent = state.parent as State;
    if (text.startsWith("-")) {
      if (!active.delete(state) || activeIn(state).length > 0) return text;
    } else {
      if (active.has(state) || !active.has(parent) || (!parent.isParallel && activeIn(parent).length > 0)) return text;
      active.add(state);
    }
  }
  const isWhole = (state: State): boolean =>
    activeIn(state).length === (state.isParallel ? state.children.length : Math.min(1, state.children.length));
  const incomplete = [...active].find((state) => !isWhole(state));
  if (incomplete) return `${incomplete.name} is incomplete`;
  const leaves = states.filter((state) => active.has(state) && state.children.length === 0).map(({ name }) => name);
  const shown = events.findLast((event) => event.kind === "state")?.to;
  return shown === leaves.join(", ") ? undefined : `${shown} is shown, but ${leaves} is active`;
}

test.each([1, 2, 3])("100 random machines keep a legal configuration (seed %i)", (seed) => {
  const random = new Random(seed);
  const machines = random.several(100, 100, () => new RandomMachine(random));
  const sources = machines.map((machine, index) => machine.write(`M${index}`));
  const model = temporaryModel(`message GO {}
    component Driver { out tx: data sends GO  fn main() ${fenced("for i in 0..50 { wait 2ms; send tx GO }")} }
    ${sources.join("\n")}
    system All { part driver: Driver ${sources.map((_, i) => `part m${i}: M${i}  driver.tx -> m${i}.rx`).join("\n")} }`);
  const { status, stdout, stderr } = archec(["sim", model, "--json"]);
  expect(status, stderr).toBeLessThan(2);
  const { events, end }: { events: TraceEvent[]; end: number } = JSON.parse(stdout);
  expect(events.filter(({ kind, text }) => kind === "error" && !text.startsWith("no guard"))).toEqual([]);
  expect(end).toBe(1e10);
  for (const [index, machine] of machines.entries()) {
    const own = events.filter((event) => event.part === `m${index}`);
    expect(firstFault(machine, own), sources[index]).toBeUndefined();
  }
});

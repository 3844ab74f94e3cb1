// What a person has made of a run, by names, so that it can be put on a run of an edited model wherever it still applies.

import type { Engine, Session, Simulator } from "../../../web/src/index.ts";
import { type Breakpoint, counted, type ModelView, type Pace } from "../../../web/src/view/index.ts";
import { groupBy } from "../layout/collections.ts";
import { componentOf } from "../shell/parts.ts";

/** What is left out is as the model has it. Drafts and links store this, so it is part of their formats. */
export interface RunSetting {
  seed?: string;
  set?: Record<string, string>;
  /** A file of saved inputs, parsed. */
  inputs?: { format: number; inputs: object[] };
  time?: number;
  end?: number;
  /** The names in each plot. */
  plots?: string[][];
  /** `PLAN/CASE`, when a test case is shown. */
  case?: string;
}

/** How the run is being watched. It lasts only while the page is open. */
export interface Viewing {
  reached: number;
  playing: boolean;
  speed: number;
  pace: Pace;
  stepSize: number | undefined;
  breakpoints: Breakpoint[];
  /** That the breakpoints' numbers belong to. */
  model: ModelView;
}

const LONGEST_TRYING_MS = 3000;

function succeeds(work: () => void): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

/** Like `succeeds`. Each try starts the run again, and a link may ask for thousands, so in the end none is made. */
function triesFor(milliseconds: number): typeof succeeds {
  const deadline = performance.now() + milliseconds;
  return (work) => performance.now() < deadline && succeeds(work);
}

/** Inputs that differ only in their times apply or fail together. */
function keyOf(input: object): string {
  return JSON.stringify({ ...input, t: 0 });
}

/** Gives how many the model no longer takes. A refusal names only the first fault, so the list is halved to find them all. */
function applyInputs(engine: Engine, saved: NonNullable<RunSetting["inputs"]>): number {
  const tries = triesFor(LONGEST_TRYING_MS);
  const load = (inputs: object[]): void => engine.loadInputs(JSON.stringify({ ...saved, inputs }));
  const accepted = (groups: object[][]): object[] => {
    if (tries(() => load(groups.flat()))) return groups.flat();
    const half = groups.length >> 1;
    return half === 0 ? [] : [groups.slice(0, half), groups.slice(half)].flatMap(accepted);
  };
  if (succeeds(() => load(saved.inputs))) return 0;
  const kept = new Set(accepted([...groupBy(saved.inputs, keyOf).values()]));
  return saved.inputs.length - (succeeds(() => load(saved.inputs.filter((input) => kept.has(input)))) ? kept.size : 0);
}

/** When none of them applies, as after pasting another model, the model's own stay. */
function applyPlots({ engine }: Simulator, session: Session, wanted: string[][]): void {
  const own = engine.plots.watches().map(({ name }) => name);
  for (const name of own) engine.unwatch(name);
  for (const names of wanted) {
    const [first, ...others] = names.filter((name) => succeeds(() => engine.watch(name)));
    for (const name of others) session.send({ type: "watch", name, beside: first });
  }
  if (wanted.length > 0 && engine.plots.watches().length === 0) for (const name of own) engine.watch(name);
}

/** Says what the run has to do without, such as "1 input". It is left at 0. */
export function applySetting(simulator: Simulator, session: Session, setting: RunSetting): string[] {
  const { engine, experiments } = simulator;
  const { seed = experiments.seed, set = {}, inputs, end = 0, plots } = setting;
  if (seed !== experiments.seed) experiments.rerun(seed, {}, 0);
  const tries = triesFor(LONGEST_TRYING_MS);
  const rerunWith = (more: typeof set): boolean =>
    tries(() => experiments.rerun(seed, { ...experiments.set, ...more }, 0));
  const unset =
    Object.keys(set).length === 0 || rerunWith(set)
      ? []
      : Object.entries(set).filter(([name, value]) => !rerunWith({ [name]: value }));
  const dropped = inputs ? applyInputs(engine, inputs) : 0;
  if (end > engine.native.end()) succeeds(() => engine.setEnd(end));
  if (plots) applyPlots(simulator, session, plots);
  return [
    ...(dropped > 0 ? [counted(dropped, "input")] : []),
    ...(unset.length > 0 ? [`${counted(unset.length, "setting")} of the Params tab`] : []),
  ];
}

function renumbered(breakpoint: Breakpoint, before: ModelView, after: ModelView): Breakpoint | undefined {
  if (breakpoint.kind === "error" || breakpoint.kind === "values") return breakpoint;
  const part = after.parts.findIndex(({ name }) => name === before.parts[breakpoint.part]?.name);
  if (part < 0 && breakpoint.part >= 0) return undefined;
  if (breakpoint.kind === "message") {
    const message = after.messages.findIndex(({ name }) => name === before.messages[breakpoint.message]?.name);
    return message < 0 && breakpoint.message >= 0 ? undefined : { ...breakpoint, part, message };
  }
  const wanted = componentOf(before, breakpoint.part).machine?.states[breakpoint.state]?.label;
  const state = componentOf(after, part).machine?.states.findIndex(({ label }) => label === wanted) ?? -1;
  return state < 0 ? undefined : { ...breakpoint, part, state };
}

export function applyViewing(simulator: Simulator, session: Session, viewing: Viewing): void {
  simulator.setPace(viewing.pace);
  simulator.setSpeed(viewing.speed);
  if (viewing.stepSize !== undefined) session.send({ type: "stepSize", ns: viewing.stepSize });
  for (const old of viewing.breakpoints) {
    const breakpoint = renumbered(old, viewing.model, simulator.engine.model);
    if (breakpoint) succeeds(() => simulator.setBreakpoints([...simulator.breakpoints, breakpoint]));
  }
}

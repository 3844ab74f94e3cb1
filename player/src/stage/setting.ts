// What a person has made of a run, by names, so that it can be put on a run of an edited model wherever it still applies.

import type { Engine, Session, Simulator } from "../../../web/src/index.ts";
import type { Breakpoint, ModelView, Pace } from "../../../web/src/view/index.ts";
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

function succeeds(work: () => void): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

/** Gives those that the model still takes. A refusal names only the first fault, so the list is halved to find them all. */
function acceptedInputs(engine: Engine, inputs: object[], format: object): object[] {
  if (succeeds(() => engine.loadInputs(JSON.stringify({ ...format, inputs })))) return inputs;
  if (inputs.length <= 1) return [];
  const half = inputs.length >> 1;
  return [inputs.slice(0, half), inputs.slice(half)].flatMap((some) => acceptedInputs(engine, some, format));
}

/** Gives how many inputs no longer apply. The run is left at 0. */
export function applySetting(simulator: Simulator, session: Session, setting: RunSetting): number {
  const { engine, experiments } = simulator;
  const { seed = experiments.seed, inputs, end = 0, plots } = setting;
  if (seed !== experiments.seed) succeeds(() => experiments.rerun(seed, {}, 0));
  for (const [name, value] of Object.entries(setting.set ?? {}))
    succeeds(() => experiments.rerun(experiments.seed, { ...experiments.set, [name]: value }, 0));

  let dropped = 0;
  if (inputs) {
    const kept = acceptedInputs(engine, inputs.inputs, inputs);
    dropped = inputs.inputs.length - kept.length;
    if (dropped > 0) succeeds(() => engine.loadInputs(JSON.stringify({ ...inputs, inputs: kept })));
  }
  if (end > engine.native.end()) succeeds(() => engine.setEnd(end));

  if (plots) for (const { name } of engine.plots.watches()) engine.unwatch(name);
  for (const names of plots ?? []) {
    const [first, ...others] = names.filter((name) => succeeds(() => engine.watch(name)));
    for (const name of others) session.send({ type: "watch", name, beside: first });
  }
  return dropped;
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

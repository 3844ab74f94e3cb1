// The engine with its JSON read and its refusals thrown.

import { type Answer, accepted } from "./answer.ts";
import type { NativeExperiments } from "./experiment-engine.ts";
import { PlotEngine } from "./plot-engine.ts";
import type { NativeEngine, Runtime, TraceText } from "./runtime.ts";
import type { BodyInput, Input, TraceEvent, Value } from "./types.ts";
import {
  type Breakpoint,
  type Collections,
  type FaultsFrame,
  type Flight,
  MAX_FLIGHTS,
  type MachineFrame,
  type ModelView,
  type RunStatus,
  type TimingTable,
  TRACE_KINDS,
  type TraceFilter,
  type TraceFrame,
  type WaitsFrame,
} from "./view/index.ts";
import type { World } from "./world.ts";

/** JSON as the engine reads it: what JSON has no number for is a string. */
export function exactJson(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item)) ? String(item) : item,
  );
}

export class Engine {
  /** For the calls that need nothing added. */
  readonly native: NativeEngine;
  readonly experiments: NativeExperiments;
  /** A new object whenever a run is shown that differs in more than its seed. */
  model: ModelView;
  plots: PlotEngine;

  constructor(
    private readonly runtime: Runtime,
    program: string,
    setup: string,
  ) {
    this.native = new runtime.Engine();
    accepted(this.native.load(program, setup));
    this.experiments = new runtime.Experiments(this.native);
    this.model = this.readModel();
    this.plots = new PlotEngine(new runtime.Plots(this.native));
  }

  /** `show` puts another run in place of this one. That plots `first`, and then what this one did but for `dropped`. */
  replaceRun(show: () => Answer, first: string[] = [], dropped: string[] = []): void {
    const kept = this.plots.watches().flatMap(({ name }) => (dropped.includes(name) ? [] : name));
    accepted(show());
    this.plots.native.delete();
    this.plots = new PlotEngine(new this.runtime.Plots(this.native));
    // A name that the new run lacks is refused, and left out.
    for (const name of [...first, ...kept]) this.plots.native.watch(name);
    const model = this.readModel();
    if (JSON.stringify({ ...model, seed: this.model.seed }) !== JSON.stringify(this.model)) this.model = model;
  }

  private readModel(): ModelView {
    return { ...JSON.parse(this.native.model()), hasWorld: this.runtime.world !== undefined };
  }

  /** It has been shown the plant's present state. */
  get world(): World {
    const { world } = this.runtime;
    if (!world) throw new Error("this run has no MuJoCo plant; run it with --mujoco");
    this.native.showWorld(world);
    return world;
  }

  pushBody(input: BodyInput): void {
    const fault = this.world.bodyFault(input.body);
    accepted(fault ? { refused: true, text: fault } : this.native.pushBody(exactJson(input)));
  }

  assign(name: string, value: unknown): void {
    accepted(this.native.assign(name, exactJson(value)));
  }

  inject(part: string, port: string, message: string, payload: object): void {
    accepted(this.native.inject(`${part}.${port}`, message, exactJson(payload)));
  }

  push(name: string, amount: number, duration: number | null): void {
    accepted(this.native.push(name, amount, duration ?? Infinity));
  }

  fault(fault: string, targets: string[], value: unknown): void {
    accepted(this.native.fault(exactJson({ fault, targets, value })));
  }

  loadInputs(bytes: Uint8Array | string): void {
    accepted(this.native.loadInputs(bytes));
  }

  inputs(): Input[] {
    return JSON.parse(this.native.inputs());
  }

  setEnd(time: number): void {
    accepted(this.native.setEnd(time));
  }

  /** Whether a condition on values is true now. One that cannot be read throws. */
  holds(condition: string): boolean {
    return JSON.parse(accepted(this.native.holds(condition)));
  }

  /** A bad condition throws, and changes nothing. */
  setBreakpoints(breakpoints: Breakpoint[]): void {
    for (const breakpoint of breakpoints) if (breakpoint.kind === "values") this.holds(breakpoint.condition);
    this.native.clearBreakpoints();
    for (const breakpoint of breakpoints) {
      if (breakpoint.kind === "state") this.native.breakOnState(breakpoint.part, breakpoint.state);
      else if (breakpoint.kind === "message") this.native.breakOnMessage(breakpoint.part, breakpoint.message);
      else if (breakpoint.kind === "values") accepted(this.native.breakOnValues(breakpoint.condition));
      else this.native.breakOnError();
    }
  }

  get(name: string): Value {
    return JSON.parse(accepted(this.native.get(name)));
  }

  watch(name: string): void {
    this.plots.watch(name);
  }

  unwatch(name: string): void {
    this.plots.unwatch(name);
  }

  series(): ReturnType<PlotEngine["series"]> {
    return this.plots.series(this.native.now());
  }

  trace(): TraceEvent[] {
    return JSON.parse(accepted(this.native.trace()));
  }

  traceRange(from: number, to: number): TraceEvent[] {
    return JSON.parse(accepted(this.native.traceRange(from, to)));
  }

  /** From the event numbered `first`, or the oldest that `trace` has, up to now. */
  traceText(first = 0): TraceText {
    return this.native.traceText(Math.max(first || 0, 0));
  }

  machine(part: number): MachineFrame {
    return JSON.parse(this.native.machine(part));
  }

  overview(): number[] {
    return JSON.parse(this.native.overview());
  }

  collections(part: number): Collections {
    return JSON.parse(this.native.collections(part));
  }

  waits(): WaitsFrame {
    return JSON.parse(this.native.waits());
  }

  flights(firstFresh: number): Flight[] {
    return JSON.parse(this.native.flights(firstFresh, MAX_FLIGHTS));
  }

  faults(): FaultsFrame {
    return JSON.parse(this.native.faults());
  }

  timing(): TimingTable[] {
    return JSON.parse(this.native.timing());
  }

  status(): RunStatus {
    return JSON.parse(this.native.status());
  }

  /** Up to `before` rows that come before the event `around`, and `after` from it on. Null stands for now. */
  rows({ part, kinds, text }: TraceFilter, around: number | null, before: number, after: number): TraceFrame {
    const kindBits = kinds.reduce((bits, kind) => bits | (1 << TRACE_KINDS.indexOf(kind)), 0);
    const frame = JSON.parse(this.native.rows(part, kindBits, text.trim(), around ?? -1, before, after));
    for (const row of frame.rows) row.kind = TRACE_KINDS[row.kind];
    return frame;
  }
}

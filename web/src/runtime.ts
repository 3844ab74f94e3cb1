// What wasm/bindings.cpp exports. Parts and states are numbered as in the views, and -1 is none.
// A time that no number holds is rounded up.

import type { Answer } from "./answer.ts";
import type { NativeExperiments } from "./experiment-engine.ts";
import type { NativePlots } from "./plot-engine.ts";
import type { World } from "./world.ts";

/** Lines as `archec sim` prints them, for the events numbered from `first` up to but not including `next`. */
export interface TraceText {
  text: string;
  first: number;
  next: number;
}

/** A call that takes `work` stops when that runs out. Its result says whether it has finished. */
export interface NativeEngine {
  load(program: string, setup: string): Answer;

  now(): number;
  end(): number;
  reached(): number;
  eventCount(): number;
  isFinished(): boolean;
  hasScheduled(): boolean;
  /** The time of the next event or input, whatever the end. With none, it is infinite. */
  nextScheduled(): number;
  hasInputsAhead(): boolean;
  /** Whether a page is to start playing by itself. */
  autoplays(): boolean;
  /** The first end past `time`, of a run that goes on by its first length again and again. */
  endAfter(time: number): number;
  setEnd(time: number): Answer;
  isWindowFull(): boolean;

  seek(time: number, work: number): boolean;
  step(work: number): boolean;
  /** The position of the breakpoint that stopped it, or -1. */
  play(until: number, work: number): number;
  /** The position of the breakpoint that the last `play` or input met, or -1. */
  breakpointMet(): number;
  reset(): void;
  fillWindow(work: number): boolean;

  clearBreakpoints(): void;
  breakOnState(part: number, state: number): void;
  breakOnMessage(part: number, message: number): void;
  breakOnError(): void;
  breakOnValues(condition: string): Answer;
  holds(condition: string): Answer;

  inject(port: string, message: string, payload: string): Answer;
  /** An infinite duration is a step. */
  push(name: string, amount: number, duration: number): Answer;
  /** JSON, as in a file of inputs. */
  fault(described: string): Answer;
  /** Likewise. */
  pushBody(described: string): Answer;
  /** Hands it MuJoCo's state at this time, unless the run is a recording of another plant. */
  showWorld(world: World): void;
  loadInputs(bytes: Uint8Array | string): Answer;
  assign(name: string, value: string): Answer;
  inputs(): string;
  /** As `--inputs` reads it. */
  inputsFile(): string;
  seed(): string;

  get(name: string): Answer;
  trace(): Answer;
  traceRange(from: number, to: number): Answer;
  traceText(first: number): TraceText;

  model(): string;
  machine(part: number): string;
  overview(): string;
  collections(part: number): string;
  waits(): string;
  flights(firstFresh: number, most: number): string;
  faults(): string;
  timing(): string;
  status(): string;
  /** `around` is an event's number, or -1 for now. */
  rows(part: number, kinds: number, text: string, around: number, before: number, after: number): string;
  /** Whether the last call of `rows` left some to be found. */
  lacksRows(): boolean;
  findRows(work: number): boolean;
}

export interface Runtime {
  Engine: new () => NativeEngine;
  Plots: new (engine: NativeEngine) => NativePlots;
  Experiments: new (engine: NativeEngine) => NativeExperiments;
  /** For a model with a MuJoCo plant. It is set before an Engine is made. */
  world?: World;
}

export type RuntimeFactory = (options: {
  /** Left out by `instantiate`, which has the module compiled already. */
  wasmBinary?: ArrayBuffer | Uint8Array;
  locateFile?(name: string): string;
  /** For a model with TypeScript: what `createScriptHost`, in script/host.ts, gives. */
  scriptHost?: object;
}) => Promise<Runtime>;

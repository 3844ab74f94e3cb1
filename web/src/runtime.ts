// What wasm/bindings.cpp exports. Parts and states are numbered as in the views, and -1 is none.

export interface Answer {
  refused: boolean;
  text: string;
}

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
  hasLateWatches(): boolean;
  isWindowFull(): boolean;

  seek(time: number, work: number): boolean;
  step(work: number): boolean;
  /** The position of the breakpoint that stopped it, or -1. */
  play(until: number, work: number): number;
  reset(): void;
  catchUpWatches(work: number): boolean;
  lacksCloseUp(from: number, to: number): boolean;
  sampleCloseUp(from: number, to: number, work: number): boolean;
  fillWindow(work: number): boolean;

  clearBreakpoints(): void;
  breakOnState(part: number, state: number): void;
  breakOnMessage(part: number, message: number): void;
  breakOnError(): void;

  inject(port: string, message: string, payload: string): Answer;
  /** An infinite duration is a step. */
  push(name: string, amount: number, duration: number): Answer;
  loadInputs(bytes: Uint8Array): Answer;
  inputs(): string;

  get(name: string): Answer;
  watch(name: string): Answer;
  unwatch(name: string): Answer;
  watches(): string;
  points(watch: number, from: number, to: number, grain: number): { t: Float64Array; v: Float64Array };
  trace(): Answer;
  traceRange(from: number, to: number): Answer;
  traceText(first: number): TraceText;

  model(): string;
  machine(part: number): string;
  overview(): string;
  flights(firstFresh: number, most: number): string;
  rows(part: number, kinds: number, text: string, before: number, count: number, ahead: number): string;
}

export interface Runtime {
  Engine: new () => NativeEngine;
}

export type RuntimeFactory = (options: {
  wasmBinary: ArrayBuffer | Uint8Array;
  locateFile?(name: string): string;
  /** For a model with TypeScript: what `createScriptHost`, in script/host.ts, gives. */
  scriptHost?: object;
}) => Promise<Runtime>;

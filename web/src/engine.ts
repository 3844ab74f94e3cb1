// The engine with its JSON read and its refusals thrown.

import type { Answer, NativeEngine, Runtime, TraceText } from "./runtime.ts";
import type { Input, Series, TraceEvent, Value } from "./types.ts";
import {
  type Breakpoint,
  type Flight,
  MAX_FLIGHTS,
  type MachineFrame,
  type ModelView,
  TRACE_KINDS,
  type TraceFilter,
  type TraceFrame,
} from "./view/index.ts";

export interface Watched {
  name: string;
  stepped: boolean;
  thinned: boolean;
  isBool: boolean;
  isDuration: boolean;
  labels: string[] | null;
}

function accepted({ refused, text }: Answer): string {
  if (refused) throw new Error(text);
  return text;
}

/** JSON as the engine reads it: what JSON has no number for is a string. */
export function exactJson(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item)) ? String(item) : item,
  );
}

export class Engine {
  /** For the calls that need nothing added. */
  readonly native: NativeEngine;
  readonly model: ModelView;

  constructor(runtime: Runtime, program: string, setup: string) {
    this.native = new runtime.Engine();
    accepted(this.native.load(program, setup));
    this.model = JSON.parse(this.native.model());
  }

  inject(part: string, port: string, message: string, payload: object): void {
    accepted(this.native.inject(`${part}.${port}`, message, exactJson(payload)));
  }

  push(name: string, amount: number, duration: number | null): void {
    accepted(this.native.push(name, amount, duration ?? Infinity));
  }

  loadInputs(bytes: Uint8Array): void {
    accepted(this.native.loadInputs(bytes));
  }

  inputs(): Input[] {
    return JSON.parse(this.native.inputs());
  }

  setBreakpoints(breakpoints: Breakpoint[]): void {
    this.native.clearBreakpoints();
    for (const breakpoint of breakpoints) {
      if (breakpoint.kind === "state") this.native.breakOnState(breakpoint.part, breakpoint.state);
      else if (breakpoint.kind === "message") this.native.breakOnMessage(breakpoint.part, breakpoint.message);
      else this.native.breakOnError();
    }
  }

  get(name: string): Value {
    return JSON.parse(accepted(this.native.get(name)));
  }

  watch(name: string): void {
    accepted(this.native.watch(name));
  }

  unwatch(name: string): void {
    accepted(this.native.unwatch(name));
  }

  watches(): Watched[] {
    return JSON.parse(this.native.watches());
  }

  /** Everything watched, from 0 to now, with the values that `get` would give. */
  series(): (Watched & Series)[] {
    this.native.catchUpWatches(Infinity);
    return this.watches().map((watched, position) => {
      const { t, v } = this.native.points(position, 0, this.native.now(), 1);
      const { labels, isBool } = watched;
      const value = (number: number): Value => (isBool ? number === 1 : (labels?.[number] ?? number));
      return { ...watched, t: Array.from(t), v: Array.from(v, value) };
    });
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

  flights(firstFresh: number): Flight[] {
    return JSON.parse(this.native.flights(firstFresh, MAX_FLIGHTS));
  }

  rows({ part, kinds, text }: TraceFilter, before: number | null, count: number, ahead: number): TraceFrame {
    const kindBits = kinds.reduce((bits, kind) => bits | (1 << TRACE_KINDS.indexOf(kind)), 0);
    const frame = JSON.parse(this.native.rows(part, kindBits, text.trim(), before ?? -1, count, ahead));
    for (const row of frame.rows) row.kind = TRACE_KINDS[row.kind];
    return frame;
  }
}

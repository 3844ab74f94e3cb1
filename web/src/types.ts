// The public types of the simulator. Times are nanoseconds.

/** As in JSON results: NaN, the infinities and integers beyond 2^53 are strings. */
export type Value = boolean | number | string | Value[] | { [field: string]: Value };
export type Payload = { [field: string]: Value };

/** A value that a caller gives. It may also hold big integers. */
export type Argument = boolean | number | bigint | string | Argument[] | { [field: string]: Argument };

/** A time in the trace or the inputs. Past 2^53 ns, about 104 days, it is a string of digits, as in JSON results. */
export type LongTime = number | string;

/** A fault, or what ends one. docs/platform.md says what each takes and does. */
export type FaultKind = "crash" | "restart" | "freeze" | "resume" | "partition" | "cut" | "stuck" | "heal";

export type TraceEvent<Time = number> = { t: Time } & (
  | { kind: "send"; from: string; to: string; msg: string; payload: Payload; arrive: Time; bus?: string; queued?: Time }
  | { kind: "state"; part: string; from: string | null; to: string }
  | { kind: "ignored" | "deferred"; part: string; port: string; msg: string; state: string | null }
  | { kind: "drop" | "input"; from: string; to?: string; msg: string; payload: Payload; fault?: FaultKind }
  | { kind: "log"; part: string; text: string }
  | { kind: "note" | "error"; part: string; text: string; at: string }
  | { kind: "drive"; part: string; port: string; field: string; command: Value; target: Value }
  | { kind: "push"; name: string; amount: number; duration: Time | null }
  | { kind: "deadline"; thread: string; part: string; released: Time }
  | { kind: "fault"; fault: FaultKind; part: string; targets: string[]; value?: Value; block: string | null }
);

export type Input<Time = number> = { t: Time } & (
  | { kind: "send"; part: string; port: string; msg: string; payload: Payload }
  | { kind: "push"; name: string; amount: number; duration: Time | null }
  | { kind: "fault"; fault: FaultKind; targets: string[]; value?: Value }
);

export interface Series {
  t: number[];
  v: Value[];
}

/** What 1× shows in a second: what the model suggests, one second, or a twentieth of the run. */
export type Pace = "model" | "real" | "whole";

/**
 * A live run. Every call is synchronous. A bad argument throws and changes nothing.
 * Hold a run that passes 104 days as an `ArcheSim<LongTime>`.
 */
export interface ArcheSim<Time = number> {
  /** Sends a message to a port now, and finishes the instant. Drops the inputs after now. */
  inject(part: string, port: string, msg: string, payload?: { [field: string]: Argument }): void;
  /** Adds to a source: from now on, or for `ns` nanoseconds. Drops the inputs after now. */
  push(name: string, amount: number, ns?: number | null): void;
  /** Holds a sensor's or an actuator's field at `value`, else at its last. Drops the inputs after now. */
  fault(kind: "stuck", field: string, value?: boolean | number | bigint | string): void;
  /** Begins or ends a fault now, as in `fault("crash", "node[2]")` or `fault("heal")`. Drops the inputs after now. */
  fault(kind: FaultKind, ...targets: (string | string[])[]): void;
  /** Goes to the next instant at which anything happens, or to the end. */
  step(): void;
  stepBy(ns: number): void;
  seek(ns: number | Time): void;
  /** Starts again from 0 with no inputs. */
  reset(): void;
  /** Takes back the last reset, or input given while back, and says whether there was one. */
  undo(): boolean;
  /** Moves the end on: by `ns`, or by the length that the run first had. */
  runOn(ns?: number): void;
  play(): void;
  pause(): void;
  /** Past 2^53 ns these two are rounded up, by less than a microsecond. */
  readonly now: number;
  readonly end: number;
  readonly playing: boolean;
  /** Times the pace. */
  speed: number;
  /** Setting it puts the speed back to 1. */
  pace: Pace;
  /** The events up to now: the last 100,000 at most. */
  readonly trace: TraceEvent<Time>[];
  /** The events from `from` to `to`, both included, made again from a snapshot. */
  traceRange(from: number | Time, to: number | Time): TraceEvent<Time>[];
  get(name: string): Value;
  watch(name: string): void;
  unwatch(name: string): void;
  /** What is watched, from 0 to now. */
  readonly series: Record<string, Series>;
  /** What was sent and pushed, and the faults given. As JSON, it is what `archec sim --inputs` reads. */
  readonly inputs: Input<Time>[];
}

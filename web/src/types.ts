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
  | { kind: "state"; part: string; from: string | null; to: string; trigger: string | null }
  | { kind: "ignored" | "deferred"; part: string; port: string; msg: string; state: string | null; from: string }
  | { kind: "drop" | "input"; from: string; to?: string; msg: string; payload: Payload; fault?: FaultKind }
  | { kind: "log"; part: string; text: string }
  | { kind: "note" | "error"; part: string; text: string; at: string }
  | { kind: "drive"; part: string; port: string; field: string; command: Value; target: Value }
  | { kind: "push"; name: string; amount: number; duration: Time | null; force?: Vector; to?: Vector }
  | { kind: "deadline"; thread: string; part: string; released: Time }
  | { kind: "fault"; fault: FaultKind; part: string; targets: string[]; value?: Value; block: string | null }
);

/** Along x, y and z. */
export type Vector = [x: number, y: number, z: number];

/**
 * A force on one of MuJoCo's bodies, in newtons, or a spring that drags it to a place. Both are along the world's axes.
 * `at` is where it acts, in the body's own; by default that is its centre of mass.
 */
export type BodyInput<Time = number> = { body: string; at?: Vector; duration: Time | null } & (
  | { kind: "force"; force: Vector }
  | { kind: "drag"; to: Vector }
);

export interface BodyPose {
  position: Vector;
  quaternion: [w: number, x: number, y: number, z: number];
}

export type Input<Time = number> = { t: Time } & (
  | { kind: "send" | "emit"; part: string; port: string; msg: string; payload: Payload }
  | { kind: "assign"; name: string; value: Value }
  | { kind: "push"; name: string; amount: number; duration: Time | null }
  | { kind: "fault"; fault: FaultKind; targets: string[]; value?: Value }
  | BodyInput<Time>
);

/** Params and first values, by name. A string is read as `--set` reads it, as in `"5ms"` or `"[1, 2]"`. */
export type Settings = Record<string, boolean | number | bigint | string>;

export interface CaseInfo {
  plan: string;
  id: string;
  title: string;
}

export type Verdict = "pass" | "fail" | "error";

/** As in `archec sim --test --json`. */
export interface CaseResult extends CaseInfo {
  seed: number | string;
  verdict: Verdict;
  reason: string | null;
  notSimulated: { at: string; text: string }[];
  checks: {
    text: string;
    ok: boolean;
    t: LongTime;
    from?: LongTime;
    to?: LongTime;
    invariant?: string;
    at: string;
    values: Record<string, Value>;
    /** Of an array of parts, the values that the failure depends on. */
    involved?: string[];
  }[];
}

/** The steps that led to something, in order of time. Their texts name each other as `#3`, counting from 1. */
export interface Explanation {
  /** What a check read, and the step that last changed each. */
  values: { text: string; step: number | null }[];
  /** `events` are places in the whole trace, from 0. */
  steps: { t: LongTime; text: string; at: string | null; events: number[] }[];
}

/** Where two runs first part. A text is empty for a run that has no event there. */
export interface Difference {
  t: number;
  pinned: string;
  present: string;
}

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
  /** Pushes one of MuJoCo's bodies at its centre of mass: from now on, or for `ns`. Drops the inputs after now. */
  pushBody(body: string, force: Vector, ns?: number | null): void;
  /** Where one of MuJoCo's bodies is, as of the plant's last period. */
  body(name: string): BodyPose;
  /** Holds a sensor's or an actuator's field at `value`, else at its last. Drops the inputs after now. */
  fault(kind: "stuck", field: string, value?: boolean | number | bigint | string): void;
  /** Begins or ends a fault now, as in `fault("crash", "node[2]")` or `fault("heal")`. Drops the inputs after now. */
  fault(kind: FaultKind, ...targets: (string | string[])[]): void;
  /** Gives a var a new value now. Drops the inputs after now. */
  assign(name: string, value: Argument): void;
  /**
   * Starts again from 0 with the same inputs, under another seed or with other params. What is left out stays as it is,
   * and `set` takes the place of the last `set`. A case that is shown runs again.
   */
  rerun(changes: { seed?: number | bigint; set?: Settings }): void;
  /** Past 2^53 it is a string. */
  readonly seed: number | string;
  readonly cases: CaseInfo[];
  /** Runs a test case, named as `ID` or `PLAN/ID`, and shows that run: at its failure, if it has one. */
  runCase(name: string): CaseResult;
  /** Goes back from a case to the model's own run. */
  leaveCase(): void;
  /** Why the case that is shown failed; or why the event of this number in the whole trace, from 0, happened. */
  why(event?: number): Explanation;
  /** Keeps this run, for later ones to be drawn over and compared with. */
  pin(): void;
  unpin(): void;
  /** From the pinned run, in the trace or a watched value, as far as this run has been. Null when there is none. */
  readonly difference: Difference | null;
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
  /** What was sent, pushed and assigned, and the faults given. As JSON, it is what `archec sim --inputs` reads. */
  readonly inputs: Input<Time>[];
}

// What the package takes and gives, beside the simulator itself.

import type {
  ArcheSim,
  CaseInfo,
  CaseResult,
  Input,
  LongTime,
  Settings,
  TraceEvent,
  Value,
  Verdict,
} from "../src/types.ts";

/** Bytes may be UTF-8, or UTF-16 with a byte-order mark. */
export type Source = string | Uint8Array;

export interface SourceOptions {
  /** What diagnostics call the source, and where its imports start from. By default `model.arche`. */
  file?: string;
  /** Reads an imported file. The path has `/` between its parts. For a missing file, throw or give nothing. */
  readFile?(path: string): Source | undefined;
}

export interface LoadOptions extends SourceOptions {
  /** By default the active deployment's, else the first that does something. */
  system?: string;
  /** Simulates execution time, CPUs, buses and fault blocks, as `archec run` does. By default they are left out. */
  platform?: boolean;
  /** Compiles nothing to machine code, as `--interpret`. The run is the same, and slower. */
  interpret?: boolean;
  /** Runs a MuJoCo `plant` in the built-in MuJoCo, as `--mujoco`. `readFile` gives its files too. */
  mujoco?: boolean;
  keyframe?: string;
  /** Params and first values, by name. A string is read as `--set` reads it, as in `"5ms"` or `"[1, 2]"`. */
  set?: Settings;
  /** By default the model's, else 1. */
  seed?: number | bigint;
  /** Nanoseconds, or text such as `"500ms"` or `"365d"`. By default the model's, else 10 s. */
  duration?: number | string;
  /** To replay: the `inputs` of another run, or a file of saved inputs that has been parsed. */
  inputs?: readonly Input<LongTime>[] | { format: number; inputs: readonly object[] };
  /** Hears the warnings and notes of a model that loads. */
  onDiagnostic?(diagnostic: Diagnostic): void;
}

/** What one use of a compiled model may have otherwise. `set` comes on top of the one that it was compiled with. */
export type Variation = Pick<LoadOptions, "set" | "seed" | "duration" | "inputs">;

export interface RunOptions extends Variation {
  /** The names that `final` is to hold. By default it has all, as `archec sim --json` does. */
  watch?: readonly string[];
  /** Whether `events` is to hold the whole trace. By default it has only the errors. */
  trace?: boolean;
}

export interface RunResult {
  seed: number | string;
  events: TraceEvent<LongTime>[];
  end: LongTime;
  final: Record<string, Value>;
}

export interface TestOptions extends Variation {
  /** A case, a plan or `PLAN/CASE`. By default all. */
  case?: string;
  /** The first and the last, in place of `seed`. */
  seeds?: readonly [number | bigint, number | bigint];
}

export interface TestResult {
  format: 1;
  cases: CaseResult[];
  passed: number;
  failed: number;
}

export interface SweepOptions extends TestOptions {
  /** The values of each name: a list, or text as `--sweep` takes it, such as `"5..9:0.5"`. */
  sweep: Record<string, string | readonly Settings[string][]>;
  /** What to measure at the end of each run. By default the mean of each statistic. */
  watch?: readonly string[];
  /** Runs the test cases at each point. */
  test?: boolean;
}

/** Over the seeds. `low` and `high` bound the mean's 95% interval. What too few runs cannot give is null. */
export type Summary = Record<"mean" | "low" | "high" | "min" | "max" | "deviation", number | string | null> & {
  count: number;
};

export interface Tally {
  passed: number;
  failed: number;
  values: Record<string, Summary>;
  /** The first few. A point that has cases leaves this to them. */
  failures?: { seed: number | string; reason: string }[];
}

export interface SweepResult {
  format: 1;
  points: (Tally & {
    set: Record<string, Value>;
    runs: number;
    cases?: (Tally & { plan: string; id: string; verdict: Verdict })[];
  })[];
}

/** A model that has been read and checked. A bad option throws. */
export interface CompiledModel {
  readonly cases: CaseInfo[];
  run(options?: RunOptions): RunResult;
  test(options?: TestOptions): TestResult;
  sweep(options: SweepOptions): SweepResult;
  /** A run that can be stepped and scrubbed, as `load` gives. */
  load(options?: Variation): Promise<ArcheSim>;
}

/** Both count from 1. Columns are in UTF-16 units, as JavaScript's strings are. */
export interface Position {
  line: number;
  column: number;
}

/** `end` is just past the last character. */
export interface Place {
  file: string;
  start: Position;
  end: Position;
}

export interface Diagnostic extends Place {
  /** A note names something that is not simulated. */
  severity: "error" | "warning" | "note";
  message: string;
  /** As `archec` prints it. */
  text: string;
}

/** Its place is that of its name. */
export interface SystemInfo extends Place {
  name: string;
  title: string;
}

export interface CheckResult {
  diagnostics: Diagnostic[];
  /** As `archec check --explain`: a note for each TypeScript body that is not plain, which says why. */
  explanations: Diagnostic[];
  /** Those that could be parsed, in every file. */
  systems: SystemInfo[];
  /** The source and every import that was asked for, found or not. */
  files: string[];
  /** Whether a `simulation` block gives the run's length. */
  hasDuration: boolean;
}

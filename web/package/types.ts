// What the package takes and gives, beside the simulator itself.

import type { Input, LongTime } from "../src/types.ts";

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
  keyframe?: string;
  /** Params and first values, by name. A string is read as `--set` reads it, as in `"5ms"` or `"[1, 2]"`. */
  set?: Record<string, boolean | number | bigint | string>;
  /** By default the model's, else 1. */
  seed?: number | bigint;
  /** Nanoseconds, or text such as `"500ms"` or `"365d"`. By default the model's, else 10 s. */
  duration?: number | string;
  /** To replay: the `inputs` of another run. */
  inputs?: readonly Input<LongTime>[];
  /** Hears the warnings and notes of a model that loads. */
  onDiagnostic?(diagnostic: Diagnostic): void;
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
  /** Those that could be parsed, in every file. */
  systems: SystemInfo[];
  /** The source and every import that was asked for, found or not. */
  files: string[];
  /** Whether a `simulation` block gives the run's length. */
  hasDuration: boolean;
}

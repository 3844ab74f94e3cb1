// What the views show of a model's other runs: its params, its test cases, a pinned run, and the causes of an event.

import type { CaseInfo, CaseResult, Difference, Explanation, Verdict } from "../types.ts";

export type ExperimentCommand =
  /** `set` has every param that is to differ from the model's. The run then goes to the time that it was at. */
  | { type: "rerun"; seed: string; set: Record<string, string> }
  /** -1 is the model's own run. */
  | { type: "showCase"; row: number }
  | { type: "judgeCases" | "stopJudging" | "pin" | "unpin" }
  /** The causes of an event, or of the failure that is shown. Null puts them away. */
  | { type: "explain"; subject: number | "failure" | null };

export interface ParamRow {
  name: string;
  /** As `--set` takes it. */
  text: string;
  /** Of a bool or an enum. */
  choices: string[];
  /** Only the compiler can change it, and there is none here. */
  isFixed: boolean;
}

export interface ParamsFrame {
  rows: ParamRow[];
  /** Those that are left out. */
  more: number;
}

export interface Outcome {
  result: CaseResult;
  failure?: {
    t: number;
    /** The check as it is written, or the error. */
    text: string;
    at: string;
    /** Each as `name = value`. */
    values: string[];
    plots: string[];
    /** For the engine, to find the causes by. */
    question: string;
  };
}

export interface Comparison {
  sameUntil: number;
  difference: Difference | null;
}

export interface Causes {
  subject: number | "failure";
  /** Nothing earlier was looked at. */
  since: number;
  why: Explanation;
}

export interface ExperimentFrame {
  seed: string;
  set: Record<string, string>;
  /** False for the recording of a plant. */
  canRerun: boolean;
  /** False for the page of one case. */
  hasOwnRun: boolean;
  params: ParamsFrame | null;
  /** A verdict is under this seed and these params. */
  cases: (CaseInfo & { verdict: Verdict | null; reason: string | null })[];
  /** Rows of `cases`, or -1. */
  judging: number;
  shownCase: number;
  outcome: Outcome | null;
  pinned: (Comparison & { label: string }) | null;
  causes: Causes | null;
}

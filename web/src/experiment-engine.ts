// What wasm/experiment_bindings.cpp exports. A variation is JSON: a seed, and then each setting as `name=VALUE`.

import type { Answer } from "./answer.ts";

/** The two calls that show a run make a new one, which needs plots and breakpoints of its own. */
export interface NativeExperiments {
  showModel(variation: string): Answer;
  beginCase(row: number, variation: string): Answer;
  /** Says whether it has finished. */
  continueCase(work: number): boolean;
  /** Of the case that has just finished. */
  outcome(): string;
  showCase(): Answer;
  cases(): string;
  /** Of the case that the page was written for, or empty. */
  firstOutcome(): string;
  params(filter: string): string;

  pin(): void;
  unpin(): void;
  /** These two need a pinned run. The first says whether it has caught up. */
  compare(work: number): boolean;
  comparison(): string;

  causes(question: string): Answer;
}

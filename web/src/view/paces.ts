// The paces at which a run can play. The speed multiplies the chosen one.

import type { Pace } from "../types.ts";
import type { ModelView } from "./model.ts";

export const PACES: readonly Pace[] = ["model", "real", "whole"];
export const WHOLE_RUN_SECONDS = 20;

/** The nanoseconds that one second shows at 1×, in a run that ends at `end`. */
export function paceNs(pace: Pace, model: ModelView, end: number): number {
  if (pace === "whole") return Math.max(end, 1) / WHOLE_RUN_SECONDS;
  return pace === "real" ? 1e9 : model.pace.ns;
}

/** For a page that plays by itself: the model's own, unless the run would then flash by or hardly move. */
export function watchablePace({ pace, end }: ModelView): Pace {
  const seconds = end / pace.ns;
  return seconds >= WHOLE_RUN_SECONDS / 2 && seconds <= WHOLE_RUN_SECONDS * 3 ? "model" : "whole";
}

// Rules on which a session and its views must agree.

import type { ComponentView } from "./model.ts";

export const MIN_SPEED = 0.1;
export const MAX_SPEED = 10;
export const MAX_FLIGHTS = 240;

/** In the order of the engine's TraceKind. */
export const TRACE_KINDS = [
  "send",
  "state",
  "ignored",
  "drop",
  "input",
  "log",
  "note",
  "error",
  "drive",
  "push",
] as const;

const VALUES_IN_BOX = 3;

/** The values shown in a part's box, as indices into the component's values. */
export function boxValues(component: ComponentView): number[] {
  return component.values
    .flatMap((value, index) => (["state", "field", "param"].includes(value.kind) ? [] : [index]))
    .slice(0, VALUES_IN_BOX);
}

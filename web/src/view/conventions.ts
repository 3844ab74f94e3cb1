// Rules on which a session and its views must agree.

import type { ComponentView, ValueView } from "./model.ts";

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
  "deadline",
  "fault",
  "deferred",
] as const;

const VALUES_IN_BOX = 3;

/** The values shown in a part's box or beside its symbol, as indices into the component's values. */
export function boxValues({ values, symbol }: ComponentView): number[] {
  const ofKinds = (...kinds: ValueView["kind"][]): number[] =>
    values.flatMap(({ kind }, index) => (kinds.includes(kind) ? [index] : []));
  // A schematic gives each element's size, such as its resistance.
  const size = symbol ? ofKinds("param", "source").slice(0, 1) : [];
  const changing = ofKinds("var", "quantity", "signal", "output", "source");
  const means = ofKinds("statistic").filter((index) => values[index]?.name.endsWith(".mean"));
  return [...new Set([...size, ...means.slice(0, VALUES_IN_BOX - 1), ...changing])].slice(0, VALUES_IN_BOX);
}

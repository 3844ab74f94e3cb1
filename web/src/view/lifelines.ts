// Which parts a sequence diagram has lines for. The session reads their states, and the view draws them.

import type { TraceRow } from "./frame.ts";
import type { ModelView } from "./model.ts";

/** A small model keeps a line for every part, so that the lines stay where they are. */
const ALWAYS_SHOWN = 8;
const MOST_SHOWN = 24;

/** In the model's order. -1 stands for the user. */
export function lifelinesOf({ parts, components }: ModelView, rows: TraceRow[]): number[] {
  const shown = new Set<number>();
  if (parts.length <= ALWAYS_SHOWN) {
    parts.forEach(({ component }, part) => {
      const { machine, ports = [] } = components[component] ?? {};
      if (machine || ports.some(({ kind }) => kind === "data")) shown.add(part);
    });
  }
  for (const { part, to } of rows.toReversed()) {
    if (shown.size < MOST_SHOWN && (part >= 0 || to !== undefined)) shown.add(part);
    if (shown.size < MOST_SHOWN && to !== undefined) shown.add(to);
  }
  return [...shown].sort((a, b) => a - b);
}

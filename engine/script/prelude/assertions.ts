// `assert`. The translator has its condition tell of each value that it reads, so that the error can give them.
import { stop } from "./engine.ts";
import { describe, show } from "./values.ts";

let latest: { text: string; values: Map<string, unknown> } | undefined;

export function asserting(text: string): void {
  latest = { text, values: new Map() };
}

export function seen<T>(text: string, value: T): T {
  latest?.values.set(text, value);
  return value;
}

export function assert(holds: unknown, why?: unknown): void {
  const { text, values } = latest ?? { text: "", values: [] };
  latest = undefined;
  if (holds) return;
  const read = [...values].map(([name, value]) => `${name} is ${describe(value)}`).join(", ");
  stop(`assert ${text && `${text} `}failed${why === undefined ? "" : `: ${show(why)}`}${read && `, where ${read}`}`);
}

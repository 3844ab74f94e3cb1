// Wording that a session and its views share.

import { grouped } from "./numbers.ts";

/** `1 error`, `1,200 errors`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// Tells whether a file has changed since a run read it.

import { createHash } from "node:crypto";
import type { Source } from "arche-sim";
import { textOf } from "../../../web/language/text.ts";

/** Nothing stands for a file that cannot be read. */
export type Content = Source | undefined;

export function digestOf(content: Content): string {
  return content === undefined ? "" : createHash("sha256").update(textOf(content)).digest("base64");
}

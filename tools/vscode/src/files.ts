// A model's files, from the editor or else the disk.

import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import type { Source } from "./messages.ts";

/** Nothing stands for a file that cannot be read. */
export type Content = string | Uint8Array | undefined;

export function readFile({ open }: Source, path: string): Content {
  if (Object.hasOwn(open, path)) return open[path];
  try {
    // A pipe or a device might never end.
    return statSync(path).isFile() ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The same text whichever encoding and line ends it was saved with, and whether it comes from an editor or the disk. */
export function textOf(content: Content): string {
  if (content === undefined) return "";
  const encoding = content[0] === 0xff ? "utf-16le" : content[0] === 0xfe ? "utf-16be" : "utf-8";
  const text = typeof content === "string" ? content : new TextDecoder(encoding).decode(content);
  return text.replace(/\r\n?/g, "\n");
}

export function digestOf(content: Content): string {
  return content === undefined ? "" : createHash("sha256").update(textOf(content)).digest("base64");
}

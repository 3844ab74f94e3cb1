// A model's files, from the editor or else the disk, and which of them import which.

import { readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import type { Source } from "../messages.ts";

export function readFile({ open }: Source, path: string): string | Uint8Array | undefined {
  if (Object.hasOwn(open, path)) return open[path];
  try {
    // A pipe or a device might never end.
    return statSync(path).isFile() ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function textOf(source: Source, path: string): string {
  return Buffer.from(readFile(source, path) ?? "").toString();
}

/** A guess from the text alone. */
export function hasTestPlan(source: Source): boolean {
  return /\btest-plan\b/.test(textOf(source, source.file));
}

/** A guess from the text alone, to spare compiling every file. */
function importsOf(source: Source, path: string): string[] {
  const text = textOf(source, path);
  return [...text.matchAll(/\bimport\s*"([^"\n]+)"/g)].map(([, name = ""]) => posix.join(posix.dirname(path), name));
}

/** The neighbours that seem to import the source's file, directly or not: first those that nothing imports in turn. */
export function importersOf(source: Source, neighbours: string[]): string[] {
  const imports = new Map(neighbours.map((path) => [path, importsOf(source, path)]));
  const found = new Set([source.file]);
  for (const imported of found) {
    for (const [path, names] of imports) if (names.includes(imported)) found.add(path);
  }
  const inner = new Set([...imports.values()].flat());
  return neighbours
    .filter((path) => found.has(path) && path !== source.file)
    .sort((a, b) => Number(inner.has(a)) - Number(inner.has(b)));
}

// A model's files under Node: from the editor where it has them open, and else from the disk.

import { readFileSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { posix } from "node:path";
import type { Source } from "../package/types.ts";

/** No more than this are looked at for the files that import one. */
export const MOST_MODELS = 2000;

/** Gives nothing for a file that cannot be read. */
export function readFile(open: Record<string, string>, path: string): Source | undefined {
  if (Object.hasOwn(open, path)) return open[path];
  try {
    // A pipe or a device might never end.
    return statSync(path).isFile() ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** For a file outside any workspace: those in its folder and in the one above. */
export async function modelsAround(file: string): Promise<string[]> {
  const modelsIn = async (folder: string): Promise<string[]> =>
    (await readdir(folder).catch(() => []))
      .filter((name) => name.endsWith(".arche"))
      .map((name) => posix.join(folder, name));
  const folder = posix.dirname(file);
  return [...(await modelsIn(folder)), ...(await modelsIn(posix.dirname(folder)))].slice(0, MOST_MODELS);
}

/** Each `main.arche` first, since it is the likeliest to import the others. */
export function mainsFirst(paths: string[]): string[] {
  const isMain = (path: string): number => Number(posix.basename(path) === "main.arche");
  return paths.toSorted().sort((a, b) => isMain(b) - isMain(a));
}

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = resolve(fileURLToPath(new URL("../../..", import.meta.url)));
export const buildFolder = join(root, "build");

/** The archec that tests and benchmarks run: the one built last, unless ARCHEC names another. */
export const archecPath = resolve(process.env.ARCHEC || join(buildFolder, "bin", "archec"));

/** Where toolchains and compiled objects are kept. Every checkout of one user shares it. */
export function cacheFolder() {
  const userCache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return resolve(process.env.ARCHE_CACHE_DIR || join(userCache, "arche-sim"));
}

// The npm dependencies, installed when they differ from package-lock.json.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { announce, run } from "./commands.mjs";
import { root } from "./paths.mjs";

/** @typedef {{ version: string, optional?: boolean, dependencies?: Record<string, string> }} LockedPackage */

/**
 * @param {string} file
 * @returns {Record<string, LockedPackage>} By folder, such as "node_modules/preact".
 */
export function lockedPackages(file = "package-lock.json") {
  return JSON.parse(readFileSync(join(root, file), "utf8")).packages;
}

function isUpToDate() {
  // npm writes this record last, so an interrupted install has none.
  const record = join("node_modules", ".package-lock.json");
  if (!existsSync(join(root, record))) return false;
  const installed = lockedPackages(record);
  return Object.entries(lockedPackages()).every(
    ([folder, { version, optional }]) => folder === "" || optional || installed[folder]?.version === version,
  );
}

export async function installNpmPackages() {
  if (isUpToDate()) return;
  announce("Installing the npm packages");
  await run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}

/** @param {string} name */
export function npmProgram(name) {
  return join(root, "node_modules", ".bin", name);
}

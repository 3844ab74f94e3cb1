// Which files import which. It is read off their text, to spare compiling every file in the workspace.

import { normalise } from "../package/model-files.ts";
import { textOf } from "./text.ts";
import type { Workspace } from "./types.ts";

/** Comments, bodies and strings come first, so that no word in them counts. */
const LANDMARKS =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|```[\s\S]*?```|"(?:\\.|[^"\\\n])*"|\bimport\s*("(?:\\.|[^"\\\n])*")|\b(system|test-plan)\b|([{}])/g;

interface Outline {
  imports: string[];
  /** `system` and `test-plan`, where it has them. */
  declares: Set<string>;
}

function importedPath(importer: string, quoted: string): string {
  const name = quoted.slice(1, -1).replace(/\\[\\/]/g, "/");
  return normalise(name.startsWith("/") ? name : importer.slice(0, importer.lastIndexOf("/") + 1) + name);
}

function outlineOf(workspace: Workspace, path: string): Outline {
  const outline: Outline = { imports: [], declares: new Set() };
  let depth = 0;
  for (const [, quoted, keyword, brace] of textOf(workspace.read(path)).matchAll(LANDMARKS)) {
    if (brace) depth += brace === "{" ? 1 : -1;
    else if (quoted) outline.imports.push(importedPath(path, quoted));
    else if (keyword && depth <= 0) outline.declares.add(keyword);
  }
  return outline;
}

export function hasTestPlan(workspace: Workspace, file: string): boolean {
  return outlineOf(workspace, file).declares.has("test-plan");
}

interface Importer {
  path: string;
  hasSystem: boolean;
  isImported: boolean;
}

/** Those that import the file, directly or not, in the workspace's order. */
function findImporters(workspace: Workspace, file: string): Importer[] {
  const outlines = new Map<string, Outline>();
  const importers = new Map<string, string[]>();
  // The set grows as it is walked, because a chain of imports may pass outside the workspace.
  const paths = new Set(workspace.models);
  for (const path of paths) {
    const outline = outlineOf(workspace, path);
    outlines.set(path, outline);
    for (const imported of outline.imports) {
      paths.add(imported);
      importers.set(imported, [...(importers.get(imported) ?? []), path]);
    }
  }
  const found = new Set([file]);
  for (const imported of found) for (const path of importers.get(imported) ?? []) found.add(path);
  return [...outlines]
    .filter(([path]) => found.has(path) && path !== file)
    .map(([path, { declares }]) => ({ path, hasSystem: declares.has("system"), isImported: importers.has(path) }));
}

/** First those that nothing imports in turn. */
export function importersOf(workspace: Workspace, file: string): string[] {
  return findImporters(workspace, file)
    .sort((a, b) => Number(a.isImported) - Number(b.isImported))
    .map(({ path }) => path);
}

/** The importers that have a system, or are imported by nothing and get one from their imports. */
export function modelsWith(workspace: Workspace, file: string): string[] {
  const reachesSystem = (root: string): boolean => {
    const files = new Set([root]);
    for (const path of files) {
      const { declares, imports } = outlineOf(workspace, path);
      if (declares.has("system")) return true;
      for (const imported of imports) files.add(imported);
    }
    return false;
  };
  return findImporters(workspace, file)
    .filter(({ path, hasSystem, isImported }) => hasSystem || (!isImported && reachesSystem(path)))
    .map(({ path }) => path);
}

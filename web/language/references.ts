// References and rename, over every model that has the declaration in it.

import type { Place } from "../package/types.ts";
import type { Analyses } from "./analyses.ts";
import type { Analysis, Occurrences } from "./analysis.ts";
import { importersOf } from "./imports.ts";
import { applyEdits, comparePositions, libraryOf, placeText, textOf } from "./text.ts";
import type { Cursor, Edit, Problem, Renaming, Workspace } from "./types.ts";

/** One model was asked about one declaration, and had this many places for it. */
interface Search {
  root: string;
  cursor: Cursor;
  count: number;
}

export function findReferences(
  analyses: Analyses,
  workspace: Workspace,
  cursor: Cursor,
  newName = "",
): Occurrences & { searches: Search[] } {
  const own = analyses.around(workspace, cursor.file);
  const ownRoot = own.root;
  const first = own.references(cursor, newName);
  const byPlace = <Found extends Place>(found: Found[]): [string, Found][] => found.map((one) => [placeText(one), one]);
  const occurrences = new Map(byPlace(first.occurrences));
  const doubts = new Map(byPlace(first.doubts));
  const searches: Search[] = [];
  // The map grows as it is walked, since another model may join more declarations to these.
  for (const { file, start, isDeclaration } of occurrences.values()) {
    if (!isDeclaration || libraryOf(file)) continue;
    for (const root of new Set([ownRoot, ...importersOf(workspace, file)])) {
      const analysis = analyses.of(workspace, root);
      if (!analysis.has(file)) continue;
      const found = analysis.references({ file, ...start }, newName);
      for (const [key, occurrence] of byPlace(found.occurrences)) occurrences.set(key, occurrence);
      // A file that is only a piece of a model fails alone, and has doubts that the whole has not.
      if (root === ownRoot || analyses.around(workspace, root).root === root) {
        for (const [key, doubt] of byPlace(found.doubts)) doubts.set(key, doubt);
        searches.push({ root, cursor: { file, ...start }, count: found.occurrences.length });
      }
    }
  }
  const inOrder = (a: Place, b: Place): number => a.file.localeCompare(b.file) || comparePositions(a.start, b.start);
  return {
    occurrences: [...occurrences.values()].sort(inOrder),
    doubts: [...doubts].flatMap(([key, doubt]) => (occurrences.has(key) ? [] : doubt)).sort(inOrder),
    renameFault: first.renameFault,
    searches,
  };
}

function withEdits(workspace: Workspace, edits: Edit[]): Workspace {
  const editsOf = (path: string): Edit[] => edits.filter(({ file }) => file === path);
  const paths = new Set(edits.map(({ file }) => file));
  const texts = new Map([...paths].map((path) => [path, applyEdits(textOf(workspace.read(path)), editsOf(path))]));
  return { models: workspace.models, read: (path) => texts.get(path) ?? workspace.read(path) };
}

/** Each edit of a rename lies on one line. */
function movedBy(cursor: Cursor, edits: Edit[]): Cursor {
  const before = edits.filter(
    ({ file, start }) => file === cursor.file && start.line === cursor.line && start.column < cursor.column,
  );
  const growth = before.reduce((sum, { start, end, text }) => sum + text.length - (end.column - start.column), 0);
  return { ...cursor, column: cursor.column + growth };
}

/** It is tried first. If a model would get an error, or the name would have other uses than before, it throws. */
export function rename(analyses: Analyses, workspace: Workspace, cursor: Cursor, newName: string): Renaming {
  if (newName === "") throw new Error("give the new name");
  const { occurrences, doubts, renameFault, searches } = findReferences(analyses, workspace, cursor, newName);
  if (renameFault) throw new Error(renameFault);
  const edits = occurrences.map(({ file, start, end, text }) => ({ file, start, end, text }));

  // Python that does not compile is listed as not simulated, so such notes count too.
  const faultsOf = (analysis: Analysis): Problem[] =>
    analysis.check().diagnostics.filter(({ severity }) => severity !== "warning");
  const before = searches.map(({ root }) => faultsOf(analyses.of(workspace, root)));
  const renamed = withEdits(workspace, edits);
  for (const [at, search] of searches.entries()) {
    const analysis = analyses.of(renamed, search.root);
    // A doubt may be a use that is now broken. The user hears of those, and mends them.
    const [old = [], faults] = [before[at], faultsOf(analysis)];
    const error = faults.find((fault) => !old.some(({ message }) => message === fault.message));
    const isWorse =
      faults.length > old.length || (analysis.errorCount > 0 && old.every(({ severity }) => severity === "note"));
    if (error && isWorse && doubts.length === 0)
      throw new Error(`\`${newName}\` would bring an error at ${placeText(error)}: ${error.message}`);
    if (analysis.references(movedBy(search.cursor, edits)).occurrences.length !== search.count)
      throw new Error(`\`${newName}\` means something else where this is used; choose another name`);
  }
  return { edits, doubts };
}

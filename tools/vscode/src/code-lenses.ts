// ▶ Simulate: above each system, and at the top of an imported file for each model that it is part of.

import { CodeLens, Range, type Uri, workspace } from "vscode";
import type { Checker } from "./checker.ts";
import { pathOf, rangeOf, uriOf } from "./sources.ts";

const MOST_MODELS = 5;

export async function provideLenses(checker: Checker, uri: Uri): Promise<CodeLens[]> {
  const lens = (range: Range, title: string, ...args: unknown[]): CodeLens =>
    new CodeLens(range, { title, command: "arche.sim.run", arguments: args });
  const file = pathOf(uri);
  const systems = (await checker.check(file)).systems.filter((system) => system.file === file);
  if (systems.length > 0) return systems.map((system) => lens(rangeOf(system), "▶ Simulate", uri, system.name));
  const models = (await checker.modelsOf(file)).filter((model) => model !== file).map(uriOf);
  return models
    .slice(0, MOST_MODELS)
    .map((model) => lens(new Range(0, 0, 0, 0), `▶ Simulate ${workspace.asRelativePath(model)}`, model));
}

// The models that have been read lately, and which of them a file belongs to.

import type { NativeCompiler } from "../package/native.ts";
import { Analysis } from "./analysis.ts";
import { hasTestPlan, importersOf } from "./imports.ts";
import type { Workspace } from "./types.ts";

const MOST_KEPT = 6;

export class Analyses {
  /** The one used last comes last. */
  private readonly kept = new Map<string, Analysis>();

  constructor(readonly compiler: NativeCompiler) {}

  /** It is good until the next call, which may free it. */
  of(workspace: Workspace, root: string): Analysis {
    const known = this.kept.get(root);
    this.kept.delete(root);
    const isCurrent = known?.isCurrent(workspace);
    if (!isCurrent) known?.native.delete();
    const analysis = known && isCurrent ? known : new Analysis(this.compiler, workspace, root);
    this.kept.set(root, analysis);
    for (const [oldRoot, old] of [...this.kept].slice(0, -MOST_KEPT)) {
      old.native.delete();
      this.kept.delete(oldRoot);
    }
    return analysis;
  }

  /**
   * All files of a model share one set of names, so a file that fails alone may be sound where it is imported. A test
   * plan's names can be checked only against a system.
   */
  around(workspace: Workspace, file: string): Analysis {
    const alone = this.of(workspace, file);
    const lacksSystem = alone.check().systems.length === 0 && hasTestPlan(workspace, file);
    if (!lacksSystem && alone.errorCount === 0) return alone;
    return this.of(workspace, importersOf(workspace, file).find((root) => this.of(workspace, root).has(file)) ?? file);
  }
}

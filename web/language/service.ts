// The language services, for the playground, VS Code and the language server alike. The rules are in engine/language.
// Each call is given the files as they are now, so an editor has nothing to keep in step.

import { failedCheck, reportOf } from "../package/compiler.ts";
import type { NativeCompiler } from "../package/native.ts";
import type { Place, Source } from "../package/types.ts";
import { Analyses } from "./analyses.ts";
import { modelsWith } from "./imports.ts";
import { findReferences, rename } from "./references.ts";
// biome-ignore format: one line of types
import type { Checked, Completions, Cursor, Description, Edit, OutlineEntry, Reference, Renaming, Workspace } from "./types.ts";

export class LanguageService {
  private analyses: Promise<Analyses> | undefined;

  constructor(private readonly newCompiler: () => Promise<NativeCompiler>) {}

  /** Of the model that the file belongs to: itself, or else one that imports it. */
  check(workspace: Workspace, file: string): Promise<Checked> {
    return this.use((analyses) => analyses.around(workspace, file).check()).catch((error) => ({
      root: file,
      ...failedCheck(error, [file]),
    }));
  }

  /** The models of the workspace that have this file in them. */
  async modelsWith(workspace: Workspace, file: string): Promise<string[]> {
    return modelsWith(workspace, file);
  }

  complete(workspace: Workspace, cursor: Cursor): Promise<Completions> {
    return this.use((analyses) => analyses.around(workspace, cursor.file).complete(cursor));
  }

  /** For hover, and for going to a definition. */
  describe(workspace: Workspace, cursor: Cursor): Promise<Description> {
    return this.use((analyses) => analyses.around(workspace, cursor.file).describe(cursor));
  }

  references(workspace: Workspace, cursor: Cursor): Promise<Reference[]> {
    return this.use((analyses) =>
      findReferences(analyses, workspace, cursor).occurrences.map(({ text: _, ...reference }) => reference),
    );
  }

  /** Gives the place of the name, or rejects with the reason why it cannot be renamed. */
  prepareRename(workspace: Workspace, cursor: Cursor): Promise<Place> {
    return this.use((analyses) => {
      const analysis = analyses.around(workspace, cursor.file);
      const { renameFault } = analysis.references(cursor);
      if (renameFault) throw new Error(renameFault);
      return analysis.describe(cursor).name;
    });
  }

  /** Rejects with the reason, when the new name would break a model or change what a name means. */
  rename(workspace: Workspace, cursor: Cursor, newName: string): Promise<Renaming> {
    return this.use((analyses) => rename(analyses, workspace, cursor, newName));
  }

  outline(workspace: Workspace, file: string): Promise<OutlineEntry[]> {
    return this.use((analyses) => analyses.of(workspace, file).outline(file));
  }

  /** What `archec fmt` would change. A declaration that has a syntax error is left as it is. */
  format(workspace: Workspace, file: string): Promise<Edit[]> {
    const source: Source = workspace.read(file) ?? "";
    return this.use(({ compiler }) => reportOf<{ edits: Edit[] }>(compiler.format(file, source)).edits);
  }

  /** The text of a standard library, such as `electrical`. */
  libraryText(name: string): Promise<string> {
    return this.use(({ compiler }) => compiler.libraryText(name));
  }

  /** Does work on the compiler. One that has run out of stack or memory is given up, and the next call makes another. */
  async use<Result>(work: (analyses: Analyses) => Result): Promise<Result> {
    this.analyses ??= this.newCompiler().then((compiler) => new Analyses(compiler));
    const used = this.analyses;
    const analyses = await used;
    if (used !== this.analyses) return this.use(work);
    try {
      return work(analyses);
    } catch (error) {
      const isRefusal = error instanceof Error && error.constructor === Error;
      if (!isRefusal) this.analyses = undefined;
      throw error;
    }
  }
}

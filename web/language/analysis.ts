// One model as the compiler has read it. It serves every question until one of its files changes.

import {
  build,
  type Compiled,
  checkModel,
  placedReportOf,
  readInto,
  readWorld,
  withinStack,
} from "../package/compiler.ts";
import { ModelFiles } from "../package/model-files.ts";
import type { NativeCompiler, ReadModel, Reply } from "../package/native.ts";
import type { Request } from "../package/request.ts";
import type { Place, Source } from "../package/types.ts";
import type { Checked, Completions, Cursor, Description, Edit, OutlineEntry, Reference, Workspace } from "./types.ts";

export interface Occurrences {
  /** Each with the text that a rename would write there. */
  occurrences: (Reference & Edit)[];
  doubts: Place[];
  /** Why it cannot be renamed. Empty when it can. */
  renameFault: string;
}

function isSame(a: Source | undefined, b: Source | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object") return a === b;
  return a.length === b.length && a.every((byte, at) => byte === b[at]);
}

export class Analysis {
  readonly native: ReadModel;
  private readonly contents = new Map<string, Source | undefined>();
  private readonly files: ModelFiles;
  private readonly sources: string[];
  private checked: Checked | undefined;

  constructor(
    compiler: NativeCompiler,
    workspace: Workspace,
    readonly root: string,
  ) {
    const readFile = (path: string): Source | undefined => this.contents.set(path, workspace.read(path)).get(path);
    this.files = new ModelFiles(readFile(root) ?? "", { file: root, readFile });
    this.native = new compiler.ReadModel();
    this.sources = readInto(this.native, this.files);
  }

  isCurrent(workspace: Workspace): boolean {
    return [...this.contents].every(([path, content]) => isSame(content, workspace.read(path)));
  }

  has(file: string): boolean {
    return this.sources.includes(file);
  }

  check(): Checked {
    this.checked ??= { root: this.root, ...checkModel(this.native, this.files, true) };
    return this.checked;
  }

  get errorCount(): number {
    return this.check().diagnostics.filter(({ severity }) => severity === "error").length;
  }

  /** With its source map. Throws a ModelError. */
  build(request: Request): Compiled {
    return build(this.native, this.files, request, true);
  }

  /** Of the last build, if that needs one. Throws a ModelError. */
  world(): string {
    return readWorld(this.native, this.files);
  }

  complete({ file, line, column }: Cursor): Completions {
    return this.ask(file, (number) => this.native.complete(number, line, column));
  }

  describe({ file, line, column }: Cursor): Description {
    return this.ask(file, (number) => this.native.describe(number, line, column));
  }

  references({ file, line, column }: Cursor, newName = ""): Occurrences {
    return this.ask(file, (number) => this.native.references(number, line, column, newName));
  }

  outline(file: string): OutlineEntry[] {
    return this.ask<{ outline: OutlineEntry[] }>(file, (number) => this.native.outline(number)).outline;
  }

  private ask<Report>(file: string, call: (number: number) => Reply): Report {
    if (!this.has(file)) throw new Error(`${file} cannot be read as a model`);
    return placedReportOf(
      withinStack(this.files, () => call(this.sources.indexOf(file))),
      this.files,
    );
  }
}

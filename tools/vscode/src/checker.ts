// Checks the open models whenever any model changes, and shows their problems.

import type { Checked } from "arche-sim";
import {
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  EventEmitter,
  languages,
  type TextDocument,
  workspace,
} from "vscode";
import { MOST_MODELS, mainsFirst, modelsAround } from "../../../web/language/disk.ts";
import { failureIn, problemsByFile } from "../../../web/language/presentation.ts";
import { DiskWatch } from "./disk-watch.ts";
import type { Compiler } from "./messages.ts";
import { isModel, isWithin, openModels, pathOf, rangeOf, sourceOf, uriOf } from "./sources.ts";

const TYPING_PAUSE_MS = 200;
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export class Checker {
  private readonly problems = languages.createDiagnosticCollection("arche");
  private readonly checked = new EventEmitter<void>();
  /** Fires when the problems shown are those of the text as it is. */
  readonly onDidCheck = this.checked.event;
  /** Replaced at each change. */
  private results = new Map<string, Promise<Checked>>();
  private onDisk: PromiseLike<string[]> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly openFiles = new DiskWatch(() => this.changed());
  private readonly shownFiles = new DiskWatch(() => this.changed());
  private readonly held: Disposable;

  constructor(private readonly compiler: Compiler) {
    const watcher = workspace.createFileSystemWatcher("**/*.arche");
    // A folder that is moved or deleted has one event, and its files have none.
    const folders = workspace.createFileSystemWatcher("**/*", true, true);
    const listChanged = (): void => this.listChanged();
    const documentChanged = (document: TextDocument): void => {
      const path = pathOf(document.uri);
      if (isModel(document) || this.openFiles.paths.has(path) || this.shownFiles.paths.has(path)) this.changed();
    };
    this.held = Disposable.from(
      this.problems,
      this.checked,
      this.openFiles,
      this.shownFiles,
      watcher,
      watcher.onDidChange(() => this.changed()),
      watcher.onDidCreate(listChanged),
      folders,
      folders.onDidDelete(async (uri) => {
        if ((await this.onDisk)?.some((path) => isWithin(path, pathOf(uri)))) listChanged();
      }),
      workspace.onDidRenameFiles(listChanged),
      workspace.onDidChangeWorkspaceFolders(listChanged),
      workspace.onDidOpenTextDocument(documentChanged),
      workspace.onDidCloseTextDocument(documentChanged),
      workspace.onDidChangeTextDocument(({ document }) => documentChanged(document)),
    );
    this.changed();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.held.dispose();
  }

  /** A compiler that fails is reported as an error at the top of the file. */
  check(file: string): Promise<Checked> {
    const result =
      this.results.get(file) ??
      this.neighbours(file)
        .then((neighbours) => this.compiler.check(sourceOf(file), neighbours))
        .catch((error) => failure(file, error));
    this.results.set(file, result);
    return result;
  }

  /** The models that run this file, the likeliest first: the file itself, unless it is only a part of others. */
  async modelsOf(file: string): Promise<string[]> {
    const { root, systems, diagnostics } = await this.check(file);
    // With a slip in it, a model fails alone too, but there an importer does not help.
    const needsImporter = root !== file && !diagnostics.some(({ severity }) => severity === "error");
    if (!needsImporter && systems.some((system) => system.file === file)) return [file];
    const models = await this.compiler.modelsWith(sourceOf(file), await this.neighbours(file)).catch(() => []);
    return models.length > 0 ? models : [root];
  }

  /** A change to one of the panel's files counts too, though no editor has its model open. */
  watchShown(files: string[]): void {
    this.shownFiles.watch(files);
  }

  /** Every model in the workspace, as it is now. */
  searchWorkspace(): PromiseLike<string[]> {
    this.onDisk = workspace.findFiles("**/*.arche", undefined, MOST_MODELS).then((uris) => uris.map(pathOf));
    return this.onDisk;
  }

  /** The files that may import this one, the likeliest first. */
  async neighbours(file: string): Promise<string[]> {
    // No search reaches a file outside the workspace.
    const isOutside = uriOf(file).scheme === "file" && !workspace.getWorkspaceFolder(uriOf(file));
    const around = isOutside ? await modelsAround(file) : [];
    const onDisk = mainsFirst([...(await (this.onDisk ?? this.searchWorkspace())), ...around]);
    return [...new Set([...openModels().map(({ uri }) => pathOf(uri)), ...this.shownFiles.paths, ...onDisk])];
  }

  /** Like `changed`, and the workspace is searched again. */
  listChanged(): void {
    this.onDisk = undefined;
    this.changed();
  }

  /** Forgets every result, and checks again after a pause. */
  changed(): void {
    this.results = new Map();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.checkAll(), TYPING_PAUSE_MS);
  }

  private async checkAll(): Promise<void> {
    const { results } = this;
    const all: Checked[] = [];
    for (const { uri } of openModels()) {
      all.push(await this.check(pathOf(uri)));
      if (results !== this.results) return;
    }
    this.show(all);
    this.openFiles.watch(all.flatMap(({ files }) => files));
    this.checked.fire();
  }

  private show(all: Checked[]): void {
    this.problems.clear();
    for (const [file, problems] of problemsByFile(all)) {
      const shown = problems.map((found) => new Diagnostic(rangeOf(found), found.message, SEVERITIES[found.severity]));
      this.problems.set(
        uriOf(file),
        shown.map((each) => Object.assign(each, { source: "arche" })),
      );
    }
  }
}

function failure(file: string, error: unknown): Checked {
  const message = `the compiler failed: ${error instanceof Error ? error.message : error}`;
  return failureIn(file, message, `${file}: ${message}`);
}

// Checks the open models whenever any model changes, and shows their problems.

import { readdir } from "node:fs/promises";
import { posix } from "node:path";
import {
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  EventEmitter,
  languages,
  Range,
  type TextDocument,
  workspace,
} from "vscode";
import { DiskWatch } from "./disk-watch.ts";
import type { Checked, Compiler } from "./messages.ts";
import { isModel, isWithin, openModels, pathOf, rangeOf, sourceOf, uriOf } from "./sources.ts";

const TYPING_PAUSE_MS = 200;
const MOST_NEIGHBOURS = 2000;
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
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
    this.onDisk = workspace.findFiles("**/*.arche", undefined, MOST_NEIGHBOURS).then((uris) => uris.map(pathOf));
    return this.onDisk;
  }

  private async neighbours(file: string): Promise<string[]> {
    const isMain = (path: string): number => Number(posix.basename(path) === "main.arche");
    const found = [...(await (this.onDisk ?? this.searchWorkspace())), ...(await modelsAround(file))];
    const onDisk = found.sort().sort((a, b) => isMain(b) - isMain(a));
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
    const seen = new Set<string>();
    const byFile = new Map<string, Diagnostic[]>();
    for (const { root, files, diagnostics, explanations } of all) {
      for (const found of [...diagnostics, ...explanations]) {
        if (seen.has(found.text)) continue;
        seen.add(found.text);
        // A standard library is no file that the editor could open.
        const [file, range, message] = files.includes(found.file)
          ? [found.file, rangeOf(found), found.message]
          : [root, new Range(0, 0, 0, 0), `${found.file}: ${found.message}`];
        // A hint is marked in the text, and is not listed as a problem.
        const severity = explanations.includes(found) ? DiagnosticSeverity.Hint : SEVERITIES[found.severity];
        const shown = Object.assign(new Diagnostic(range, message, severity), { source: "arche" });
        byFile.set(file, [...(byFile.get(file) ?? []), shown]);
      }
    }
    this.problems.clear();
    for (const [file, shown] of byFile) this.problems.set(uriOf(file), shown);
  }
}

/** No search reaches a file outside the workspace, so its importers are looked for in its folder and the one above. */
async function modelsAround(file: string): Promise<string[]> {
  const uri = uriOf(file);
  if (uri.scheme !== "file" || workspace.getWorkspaceFolder(uri)) return [];
  const modelsIn = async (folder: string): Promise<string[]> =>
    (await readdir(folder).catch(() => []))
      .filter((name) => name.endsWith(".arche"))
      .map((name) => posix.join(folder, name));
  const folder = posix.dirname(file);
  return [...(await modelsIn(folder)), ...(await modelsIn(posix.dirname(folder)))].slice(0, MOST_NEIGHBOURS);
}

function failure(file: string, error: unknown): Checked {
  const message = `the compiler failed: ${error instanceof Error ? error.message : error}`;
  const start = { line: 1, column: 1 };
  const diagnostic = { severity: "error", message, file, start, end: start, text: `${file}: ${message}` } as const;
  return { root: file, files: [file], diagnostics: [diagnostic], explanations: [], systems: [], hasDuration: false };
}

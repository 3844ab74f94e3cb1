// Checks the open models whenever any model changes, and shows their problems.

import { posix } from "node:path";
import { Diagnostic, DiagnosticSeverity, Disposable, EventEmitter, languages, Range, workspace } from "vscode";
import type { Checked, Compiler } from "./messages.ts";
import { isModel, openModels, pathOf, rangeOf, sourceOf, uriOf } from "./sources.ts";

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
  private readonly held: Disposable;

  constructor(private readonly compiler: Compiler) {
    const watcher = workspace.createFileSystemWatcher("**/*.arche");
    const listChanged = (): void => {
      this.onDisk = undefined;
      this.changed();
    };
    this.held = Disposable.from(
      this.problems,
      this.checked,
      watcher,
      watcher.onDidChange(() => this.changed()),
      watcher.onDidCreate(listChanged),
      watcher.onDidDelete(listChanged),
      workspace.onDidOpenTextDocument((document) => isModel(document) && this.changed()),
      workspace.onDidCloseTextDocument((document) => isModel(document) && this.changed()),
      workspace.onDidChangeTextDocument(({ document }) => isModel(document) && this.changed()),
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
      this.neighbours()
        .then((neighbours) => this.compiler.check(sourceOf(file), neighbours))
        .catch((error) => failure(file, error));
    this.results.set(file, result);
    return result;
  }

  private async neighbours(): Promise<string[]> {
    this.onDisk ??= workspace.findFiles("**/*.arche", undefined, MOST_NEIGHBOURS).then((uris) => uris.map(pathOf));
    const isMain = (path: string): number => Number(posix.basename(path) === "main.arche");
    const onDisk = (await this.onDisk).toSorted().sort((a, b) => isMain(b) - isMain(a));
    return [...new Set([...openModels().map(({ uri }) => pathOf(uri)), ...onDisk])];
  }

  private changed(): void {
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
    this.checked.fire();
  }

  private show(all: Checked[]): void {
    const seen = new Set<string>();
    const byFile = new Map<string, Diagnostic[]>();
    for (const { root, files, diagnostics } of all) {
      for (const found of diagnostics) {
        if (seen.has(found.text)) continue;
        seen.add(found.text);
        // A standard library is no file that the editor could open.
        const [file, range, message] = files.includes(found.file)
          ? [found.file, rangeOf(found), found.message]
          : [root, new Range(0, 0, 0, 0), `${found.file}: ${found.message}`];
        const shown = Object.assign(new Diagnostic(range, message, SEVERITIES[found.severity]), { source: "arche" });
        byFile.set(file, [...(byFile.get(file) ?? []), shown]);
      }
    }
    this.problems.clear();
    for (const [file, shown] of byFile) this.problems.set(uriOf(file), shown);
  }
}

function failure(file: string, error: unknown): Checked {
  const message = `the compiler failed: ${error instanceof Error ? error.message : error}`;
  const start = { line: 1, column: 1 };
  const diagnostic = { severity: "error", message, file, start, end: start, text: `${file}: ${message}` } as const;
  return { root: file, files: [file], diagnostics: [diagnostic], systems: [] };
}

// Checks the open models whenever any file changes, and publishes their problems.

import { type Connection, type Diagnostic, DiagnosticSeverity } from "vscode-languageserver/node";
import { problemsByFile, type ShownProblem } from "../../language/presentation.ts";
import type { Checked } from "../../language/types.ts";
import { documents, pathOf, rangeOf, uriOf } from "./files.ts";

/** Keys that come together are checked once. */
const TYPING_PAUSE_MS = 20;
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export function diagnosticOf(problem: ShownProblem): Diagnostic {
  return { range: rangeOf(problem), severity: SEVERITIES[problem.severity], message: problem.message, source: "arche" };
}

export class Problems {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private published = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly check: (file: string) => Promise<Checked>,
  ) {}

  changed(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => this.publish().catch((error) => this.connection.window.showErrorMessage(`The compiler failed: ${error}`)),
      TYPING_PAUSE_MS,
    );
  }

  private async publish(): Promise<void> {
    const { timer } = this;
    // An editor may also open a table's file here, so that its unsaved text counts.
    const models = documents.all().filter(({ uri, languageId }) => languageId === "arche" || uri.endsWith(".arche"));
    const all = await Promise.all(models.map(({ uri }) => this.check(pathOf(uri))));
    if (timer !== this.timer) return;
    const byUri = new Map([...problemsByFile(all)].map(([file, problems]) => [uriOf(file), problems]));
    // A file that has no problems any more is told so.
    for (const uri of new Set([...this.published, ...models.map((model) => model.uri), ...byUri.keys()])) {
      const diagnostics = byUri.get(uri)?.map(diagnosticOf) ?? [];
      this.connection.sendDiagnostics({ uri, version: documents.get(uri)?.version, diagnostics });
    }
    this.published = new Set(byUri.keys());
  }
}

// The extension's entry: its commands, and the one panel.

import { commands, type ExtensionContext, languages, type TextDocument, Uri, window } from "vscode";
import { Checker } from "./checker.ts";
import { provideLenses } from "./code-lenses.ts";
import { DiagramPanel } from "./diagram-panel.ts";
import { registerLanguage } from "./language.ts";
import { RunOutput } from "./run-output.ts";
import { isModel, MODELS, pathOf } from "./sources.ts";
import type { Request } from "./subject.ts";
import { createWebviewPanel } from "./webview.ts";
import { CompilerThread } from "./workers.ts";

export function activate({ extensionUri, subscriptions }: ExtensionContext): void {
  const thread = new CompilerThread();
  const { compiler } = thread;
  const checker = new Checker(compiler);
  const channel = window.createOutputChannel("Arche Simulation");
  const output = new RunOutput(channel);
  let diagram: DiagramPanel | undefined;

  /** A menu gives the file and the code lens the system too. From the palette, it is the model in sight. */
  function requestOf(uri: unknown, system: unknown): Request | undefined {
    if (uri instanceof Uri) return { file: pathOf(uri), system: typeof system === "string" ? system : undefined };
    const modelIn = (editor?: { document: TextDocument }): Request[] =>
      editor && isModel(editor.document) ? [{ file: pathOf(editor.document.uri) }] : [];
    return modelIn(window.activeTextEditor)[0] ?? diagram?.request ?? window.visibleTextEditors.flatMap(modelIn)[0];
  }

  async function showDiagram(uri: unknown, system: unknown): Promise<DiagramPanel | undefined> {
    const asked = requestOf(uri, system);
    if (!asked) {
      window.showInformationMessage("Open an .arche file first.");
      return undefined;
    }
    // The editor's watcher may lag, and has no event for the files of a folder that is moved in.
    checker.listChanged();
    // Of several models that import the file, the one in the panel comes first.
    const models = await checker.modelsOf(asked.file);
    const request = {
      ...asked,
      file: models.find((file) => file === diagram?.request.file) ?? models[0] ?? asked.file,
    };
    if (!diagram) {
      const panel = createWebviewPanel(extensionUri);
      subscriptions.push(panel);
      panel.onDidDispose(() => {
        diagram = undefined;
      });
      diagram = new DiagramPanel(panel, request, { checker, compiler, output });
    }
    diagram.show(request);
    return diagram;
  }

  subscriptions.push(
    thread,
    checker,
    registerLanguage(compiler, checker),
    channel,
    commands.registerCommand("arche.sim.run", async (uri, system) => (await showDiagram(uri, system))?.start()),
    commands.registerCommand("arche.sim.stop", () => diagram?.stop()),
    commands.registerCommand("arche.diagram.show", async (uri) => (await showDiagram(uri, undefined))?.follow()),
    languages.registerCodeLensProvider(MODELS, {
      onDidChangeCodeLenses: checker.onDidCheck,
      provideCodeLenses: ({ uri }) => provideLenses(checker, uri),
    }),
  );
}

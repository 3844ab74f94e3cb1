// The extension's entry: its commands and its code lens.

import { CodeLens, commands, type ExtensionContext, languages, type TextDocument, Uri, window } from "vscode";
import { Checker } from "./checker.ts";
import { DiagramPanel, type Subject } from "./diagram-panel.ts";
import { isModel, MODELS, pathOf, rangeOf } from "./sources.ts";
import { createWebviewPanel } from "./webview.ts";
import { CompilerThread } from "./workers.ts";

export function activate({ extensionUri, subscriptions }: ExtensionContext): void {
  const compiler = new CompilerThread();
  const checker = new Checker(compiler);
  const output = window.createOutputChannel("Arche Simulation");
  let diagram: DiagramPanel | undefined;

  /** A menu gives the file and the code lens the system too. From the palette, it is the model in sight. */
  function subjectOf(uri: unknown, system: unknown): Subject | undefined {
    if (uri instanceof Uri) return { file: pathOf(uri), system: typeof system === "string" ? system : undefined };
    const modelIn = (editor?: { document: TextDocument }): Subject[] =>
      editor && isModel(editor.document) ? [{ file: pathOf(editor.document.uri) }] : [];
    return modelIn(window.activeTextEditor)[0] ?? diagram?.subject ?? window.visibleTextEditors.flatMap(modelIn)[0];
  }

  function showDiagram(uri: unknown, system: unknown): DiagramPanel | undefined {
    const subject = subjectOf(uri, system);
    if (!subject) {
      window.showInformationMessage("Open an .arche file first.");
      return undefined;
    }
    if (!diagram) {
      const panel = createWebviewPanel(extensionUri);
      subscriptions.push(panel);
      panel.onDidDispose(() => {
        diagram = undefined;
      });
      diagram = new DiagramPanel(panel, subject, { checker, compiler, output });
    }
    diagram.show(subject);
    return diagram;
  }

  async function provideCodeLenses({ uri }: TextDocument): Promise<CodeLens[]> {
    const file = pathOf(uri);
    const { systems } = await checker.check(file);
    const lens = { title: "▶ Simulate", command: "arche.sim.run" };
    return systems
      .filter((system) => system.file === file)
      .map((system) => new CodeLens(rangeOf(system), { ...lens, arguments: [uri, system.name] }));
  }

  subscriptions.push(
    compiler,
    checker,
    output,
    commands.registerCommand("arche.sim.run", (uri, system) => showDiagram(uri, system)?.start()),
    commands.registerCommand("arche.sim.stop", () => diagram?.stop()),
    commands.registerCommand("arche.diagram.show", (uri) => showDiagram(uri, undefined)?.follow()),
    languages.registerCodeLensProvider(MODELS, { provideCodeLenses }),
  );
}

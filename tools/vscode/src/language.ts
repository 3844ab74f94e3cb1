// Completion, hover, definition, references, rename, outline, formatting and quick fixes, from the language services.

import type { Cursor, Edit, OutlineEntry, Place } from "arche-sim";
import * as vscode from "vscode";
import {
  completionKind,
  doubtsWarning,
  EDITOR_KINDS,
  markdownOf,
  problemsOnLines,
  sortText,
} from "../../../web/language/presentation.ts";
import { libraryOf } from "../../../web/language/text.ts";
import type { Checker } from "./checker.ts";
import type { Compiler, Source } from "./messages.ts";
import { MODELS, pathOf, rangeOf, sourceOf, uriOf } from "./sources.ts";

/** Of the documents that show a standard library. They can be read and not changed. */
const LIBRARY_SCHEME = "arche-std";

function locationOf(place: Place): vscode.Location {
  const library = libraryOf(place.file);
  const uri = library ? vscode.Uri.from({ scheme: LIBRARY_SCHEME, path: `/${library}.arche` }) : uriOf(place.file);
  return new vscode.Location(uri, rangeOf(place));
}

const textEditOf = (edit: Edit): vscode.TextEdit => new vscode.TextEdit(rangeOf(edit), edit.text);

function workspaceEditOf(edits: Edit[]): vscode.WorkspaceEdit {
  const all = new vscode.WorkspaceEdit();
  for (const edit of edits) all.replace(uriOf(edit.file), rangeOf(edit), edit.text);
  return all;
}

function symbolOf(entry: OutlineEntry): vscode.DocumentSymbol {
  const { name, detail, kind, whole, children } = entry;
  const symbol = new vscode.DocumentSymbol(
    name,
    detail,
    vscode.SymbolKind[EDITOR_KINDS[kind]],
    rangeOf(whole),
    rangeOf(entry),
  );
  return Object.assign(symbol, { children: children.map(symbolOf) });
}

export function registerLanguage(compiler: Compiler, checker: Checker): vscode.Disposable {
  const { languages } = vscode;

  /** The document's own text counts even when it is saved, since the position is in that. */
  async function filesOf(document: vscode.TextDocument): Promise<[Source, string[]]> {
    const source = sourceOf(pathOf(document.uri));
    source.open[source.file] = document.getText();
    return [source, await checker.neighbours(source.file)];
  }

  async function at(
    document: vscode.TextDocument,
    { line, character }: vscode.Position,
  ): Promise<[Source, string[], Cursor]> {
    return [...(await filesOf(document)), { file: pathOf(document.uri), line: line + 1, column: character + 1 }];
  }

  const completion: vscode.CompletionItemProvider = {
    async provideCompletionItems(document, position) {
      const { typed, items } = await compiler.complete(...(await at(document, position)));
      return items.map((item, place) => ({
        label: item.label,
        kind: vscode.CompletionItemKind[completionKind(item)],
        detail: item.detail,
        documentation: item.documentation,
        sortText: sortText(place),
        range: rangeOf(typed),
        insertText: item.text,
        additionalTextEdits: item.alsoEdits.map(textEditOf),
      }));
    },
  };

  const renaming: vscode.RenameProvider = {
    prepareRename: async (document, position) =>
      rangeOf(await compiler.prepareRename(...(await at(document, position)))),
    async provideRenameEdits(document, position, newName) {
      await checker.searchWorkspace();
      const { edits, doubts } = await compiler.rename(...(await at(document, position)), newName);
      if (doubts.length > 0) vscode.window.showWarningMessage(doubtsWarning(doubts));
      return workspaceEditOf(edits);
    },
  };

  const fixing: vscode.CodeActionProvider = {
    async provideCodeActions({ uri }, { start, end }, { diagnostics }) {
      const file = pathOf(uri);
      return problemsOnLines(await checker.check(file), file, start.line + 1, end.line + 1).flatMap(
        ({ message, fixes = [] }) =>
          fixes.map(({ title, edits }, place) => ({
            title,
            kind: vscode.CodeActionKind.QuickFix,
            diagnostics: diagnostics.filter((shown) => shown.message === message),
            isPreferred: place === 0,
            edit: workspaceEditOf(edits),
          })),
      );
    },
  };

  return vscode.Disposable.from(
    languages.registerCompletionItemProvider(MODELS, completion, "."),
    languages.registerRenameProvider(MODELS, renaming),
    languages.registerCodeActionsProvider(MODELS, fixing, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    languages.registerHoverProvider(MODELS, {
      async provideHover(document, position) {
        const { name, meanings } = await compiler.describeName(...(await at(document, position)));
        return meanings.length > 0
          ? new vscode.Hover(new vscode.MarkdownString(markdownOf(meanings)), rangeOf(name))
          : null;
      },
    }),
    languages.registerDefinitionProvider(MODELS, {
      async provideDefinition(document, position) {
        const { meanings } = await compiler.describeName(...(await at(document, position)));
        return meanings.map(({ declaration }) => locationOf(declaration));
      },
    }),
    languages.registerReferenceProvider(MODELS, {
      async provideReferences(document, position, { includeDeclaration }) {
        const references = await compiler.references(...(await at(document, position)));
        return references.filter(({ isDeclaration }) => includeDeclaration || !isDeclaration).map(locationOf);
      },
    }),
    languages.registerDocumentSymbolProvider(MODELS, {
      provideDocumentSymbols: async (document) => (await compiler.outline(...(await filesOf(document)))).map(symbolOf),
    }),
    languages.registerDocumentFormattingEditProvider(MODELS, {
      provideDocumentFormattingEdits: async (document) =>
        (await compiler.format(...(await filesOf(document)))).map(textEditOf),
    }),
    vscode.workspace.registerTextDocumentContentProvider(LIBRARY_SCHEME, {
      provideTextDocumentContent: ({ path }) => compiler.libraryText(path.slice(1).replace(/\.arche$/, "")),
    }),
  );
}

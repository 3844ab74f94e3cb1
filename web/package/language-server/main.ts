// `language-server.js --stdio`: the language services for any editor that speaks the Language Server Protocol.

import { createLanguageService } from "arche-sim";
import * as lsp from "vscode-languageserver/node";
import {
  completionKind,
  doubtsWarning,
  EDITOR_KINDS,
  markdownOf,
  problemsOnLines,
  sortText,
} from "../../language/presentation.ts";
import type { Cursor, OutlineEntry, Workspace } from "../../language/types.ts";
import { changesOf, cursorOf, documents, Folders, locationOf, pathOf, rangeOf, textEditOf } from "./files.ts";
import { diagnosticOf, Problems } from "./problems.ts";

if (!process.argv.some((argument) => /^--(stdio|node-ipc|socket|pipe)\b/.test(argument))) {
  console.error("This is Arche's language server. Have your editor start it as `language-server.js --stdio`.");
  process.exit(2);
}

const connection = lsp.createConnection();
const service = createLanguageService();
let folders = new Folders([]);
let client: lsp.ClientCapabilities = {};

/** A refusal reaches the user with its own words. */
async function ask<Subject extends string | Cursor, Result>(
  subject: Subject,
  question: (workspace: Workspace, subject: Subject) => Promise<Result>,
): Promise<Result> {
  try {
    const workspace = await folders.workspaceFor(typeof subject === "string" ? subject : subject.file);
    return await question.call(service, workspace, subject);
  } catch (error) {
    throw new lsp.ResponseError(
      lsp.LSPErrorCodes.RequestFailed,
      error instanceof Error ? error.message : String(error),
    );
  }
}

const problems = new Problems(connection, (file) => ask(file, service.check));

connection.onInitialize(({ workspaceFolders, rootUri, capabilities }) => {
  const roots = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  folders = new Folders(roots.map((uri) => pathOf(uri).replace(/\/$/, "")));
  client = capabilities ?? {};
  return {
    serverInfo: { name: "arche" },
    capabilities: {
      textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
      codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
      completionProvider: { triggerCharacters: ["."] },
      definitionProvider: true,
      documentFormattingProvider: true,
      documentSymbolProvider: true,
      hoverProvider: true,
      referencesProvider: true,
      renameProvider: client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
    },
  };
});

connection.onInitialized(() => {
  if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
    const watchers = [{ globPattern: "**/*.{arche,csv,fmu}" }];
    connection.client.register(lsp.DidChangeWatchedFilesNotification.type, { watchers }).catch(() => undefined);
  }
});

function filesChanged(): void {
  folders.forget();
  problems.changed();
}
documents.onDidChangeContent(() => problems.changed());
documents.onDidOpen(filesChanged);
documents.onDidSave(filesChanged);
documents.onDidClose(filesChanged);
connection.onDidChangeWatchedFiles(filesChanged);

connection.onCodeAction(async ({ textDocument, range }) => {
  const file = pathOf(textDocument.uri);
  return problemsOnLines(await ask(file, service.check), file, range.start.line + 1, range.end.line + 1).flatMap(
    (problem) =>
      (problem.fixes ?? []).map(({ title, edits }, position) => ({
        title,
        kind: lsp.CodeActionKind.QuickFix,
        diagnostics: [diagnosticOf(problem)],
        isPreferred: position === 0,
        edit: changesOf(edits),
      })),
  );
});

connection.onCompletion(async (request) => {
  const { typed, items } = await ask(cursorOf(request), service.complete);
  return items.map((item, position) => ({
    label: item.label,
    kind: lsp.CompletionItemKind[completionKind(item)],
    detail: item.detail || undefined,
    documentation: item.documentation || undefined,
    sortText: sortText(position),
    textEdit: textEditOf({ ...typed, text: item.text }),
    additionalTextEdits: item.alsoEdits.map(textEditOf),
  }));
});

connection.onHover(async (request) => {
  const { name, meanings } = await ask(cursorOf(request), service.describe);
  if (meanings.length === 0) return null;
  return { range: rangeOf(name), contents: { kind: lsp.MarkupKind.Markdown, value: markdownOf(meanings) } };
});

connection.onDefinition(async (request) => {
  const { meanings } = await ask(cursorOf(request), service.describe);
  return meanings.map(({ declaration }) => locationOf(declaration));
});

connection.onReferences(async (request) => {
  const references = await ask(cursorOf(request), service.references);
  return references
    .filter(({ isDeclaration }) => !isDeclaration || request.context?.includeDeclaration)
    .map(locationOf);
});

connection.onPrepareRename(async (request) => rangeOf(await ask(cursorOf(request), service.prepareRename)));

connection.onRenameRequest(async (request) => {
  // A file that another program has added must not be missed.
  folders.forget();
  const { edits, doubts } = await ask(cursorOf(request), (workspace, cursor) =>
    service.rename(workspace, cursor, request.newName),
  );
  if (doubts.length > 0) {
    connection.sendNotification(lsp.ShowMessageNotification.type, {
      type: lsp.MessageType.Warning,
      message: doubtsWarning(doubts),
    });
  }
  return changesOf(edits);
});

function symbolOf(entry: OutlineEntry): lsp.DocumentSymbol {
  const { name, detail, kind, whole, children } = entry;
  return {
    name,
    detail,
    kind: lsp.SymbolKind[EDITOR_KINDS[kind]],
    range: rangeOf(whole),
    selectionRange: rangeOf(entry),
    children: children.map(symbolOf),
  };
}

connection.onDocumentSymbol(async ({ textDocument }) =>
  (await ask(pathOf(textDocument.uri), service.outline)).map(symbolOf),
);
connection.onDocumentFormatting(async ({ textDocument }) =>
  (await ask(pathOf(textDocument.uri), service.format)).map(textEditOf),
);

documents.listen(connection);
connection.listen();

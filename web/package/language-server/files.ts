// The editor's documents and folders, as the language services name them.

import { readdir } from "node:fs/promises";
import { posix } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  type Location,
  type Range,
  type TextDocumentPositionParams,
  TextDocuments,
  type TextEdit,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { MOST_MODELS, mainsFirst, modelsAround, readFile } from "../../language/disk.ts";
import { libraryOf } from "../../language/text.ts";
import type { Cursor, Edit, Workspace } from "../../language/types.ts";
import type { Place, Position } from "../types.ts";

/** A search of a home folder must end too. */
const MOST_FOLDERS = 5000;

export const documents = new TextDocuments(TextDocument);

/** A document that is no file, such as an untitled one, goes by its address. */
export function pathOf(uri: string): string {
  return uri.startsWith("file:") ? fileURLToPath(uri).replaceAll("\\", "/") : encodeURIComponent(uri);
}

/** The package has the standard libraries as files, for an editor to open. */
export function uriOf(path: string): string {
  const library = libraryOf(path);
  if (library) return new URL(`std/${library}.arche`, import.meta.url).href;
  return documents.keys().find((uri) => pathOf(uri) === path) ?? pathToFileURL(path).href;
}

export function cursorOf({ textDocument, position }: TextDocumentPositionParams): Cursor {
  return { file: pathOf(textDocument.uri), line: position.line + 1, column: position.character + 1 };
}

export function rangeOf({ start, end }: Place): Range {
  const fromZero = ({ line, column }: Position): Range["start"] => ({ line: line - 1, character: column - 1 });
  return { start: fromZero(start), end: fromZero(end) };
}

export const locationOf = (place: Place): Location => ({ uri: uriOf(place.file), range: rangeOf(place) });
export const textEditOf = (edit: Edit): TextEdit => ({ range: rangeOf(edit), newText: edit.text });

export function changesOf(edits: Edit[]): { changes: Record<string, TextEdit[]> } {
  const files = [...new Set(edits.map(({ file }) => file))];
  const changesIn = (path: string): TextEdit[] => edits.filter(({ file }) => file === path).map(textEditOf);
  return { changes: Object.fromEntries(files.map((path) => [uriOf(path), changesIn(path)])) };
}

async function modelsUnder(roots: string[]): Promise<string[]> {
  const models: string[] = [];
  // The list grows as it is walked, so the nearest folders come first.
  const folders = [...roots];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = posix.join(folder, entry.name);
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (entry.isDirectory() && folders.length < MOST_FOLDERS) folders.push(path);
      if (entry.name.endsWith(".arche") && models.length < MOST_MODELS) models.push(path);
    }
  }
  return models;
}

export class Folders {
  private onDisk: Promise<string[]> | undefined;

  constructor(private readonly roots: string[]) {}

  /** The next question searches the folders again. */
  forget(): void {
    this.onDisk = undefined;
  }

  /** The texts are those of the moment of the call, which a request's position belongs to. */
  async workspaceFor(file: string): Promise<Workspace> {
    const open = Object.fromEntries(documents.all().map((document) => [pathOf(document.uri), document.getText()]));
    this.onDisk ??= modelsUnder(this.roots);
    const isOutside = file.includes("/") && !this.roots.some((root) => file.startsWith(`${root}/`));
    const found = [...(await this.onDisk), ...(isOutside ? await modelsAround(file) : [])];
    return { models: [...new Set([...Object.keys(open), ...mainsFirst(found)])], read: (path) => readFile(open, path) };
  }
}

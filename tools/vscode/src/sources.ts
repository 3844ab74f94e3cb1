// The editor's documents, as the compiler names them.

import type { Place } from "arche-sim";
import { Range, type TextDocument, Uri, workspace } from "vscode";
import type { Source } from "./messages.ts";

const SCHEMES = ["file", "untitled"];
export const MODELS = SCHEMES.map((scheme) => ({ language: "arche", scheme }));

export function isModel({ languageId, uri }: TextDocument): boolean {
  return languageId === "arche" && SCHEMES.includes(uri.scheme);
}

export function openModels(): TextDocument[] {
  return workspace.textDocuments.filter(isModel);
}

export function pathOf({ fsPath }: Uri): string {
  return process.platform === "win32" ? fsPath.replaceAll("\\", "/") : fsPath;
}

export function isWithin(path: string, fileOrFolder: string): boolean {
  return `${path}/`.startsWith(`${fileOrFolder}/`);
}

export function uriOf(path: string): Uri {
  return openModels().find(({ uri }) => pathOf(uri) === path)?.uri ?? Uri.file(path);
}

/**
 * A saved file is read from the disk even when it is open, as the editor may not have seen it change there. An import
 * can have any name, so the language does not matter.
 */
export function sourceOf(file: string, system?: string): Source {
  const unsaved = workspace.textDocuments.filter(
    ({ uri, isDirty, isUntitled }) => SCHEMES.includes(uri.scheme) && (isDirty || isUntitled),
  );
  const open = Object.fromEntries(unsaved.map((document) => [pathOf(document.uri), document.getText()]));
  return { file, system, open };
}

export function rangeOf({ start, end }: Place): Range {
  const fromZero = (number: number): number => Math.max(number - 1, 0);
  return new Range(fromZero(start.line), fromZero(start.column), fromZero(end.line), fromZero(end.column));
}

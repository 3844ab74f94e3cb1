// Finds out that a file goes by a new name: after a rename, a Save As or a first save.

import { statSync } from "node:fs";
import { Disposable, type Tab, TabInputText, type TextDocument, window, workspace } from "vscode";
import { isModel, openModels, pathOf } from "./sources.ts";

export interface Move {
  /** A file or a folder. */
  from: string;
  to: string;
}

const fileOf = ({ input }: Tab): string | undefined => (input instanceof TabInputText ? pathOf(input.uri) : undefined);

/** Saving may trim lines, or change their ends. */
const gist = (document: TextDocument): string => document.getText().replace(/\s+/g, "");

/**
 * The editor has no event for Save As or a first save. It saves the text under the new name, and then gives that the
 * old one's tab.
 */
export function onDidMove(listener: (move: Move) => void): Disposable {
  let copies: Move[] = [];
  function noteCopies(saved: TextDocument): void {
    const to = pathOf(saved.uri);
    const originals = openModels().filter((model) => model !== saved && gist(model) === gist(saved));
    copies = originals.map(({ uri }) => ({ from: pathOf(uri), to }));
  }
  return Disposable.from(
    workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) listener({ from: pathOf(oldUri), to: pathOf(newUri) });
    }),
    workspace.onDidSaveTextDocument((saved) => {
      const isInSight = window.activeTextEditor?.document === saved;
      if (isModel(saved) && !isInSight) noteCopies(saved);
    }),
    window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (closed.length === 0) return;
      for (const move of copies.splice(0)) if (closed.some((tab) => fileOf(tab) === move.from)) listener(move);
    }),
  );
}

/** What stays the same when another program renames a file. Nothing, when there is no such file. */
export function identityOf(path: string): string | undefined {
  try {
    const { dev, ino, size, mtimeNs } = statSync(path, { bigint: true });
    return `${dev} ${ino} ${size} ${mtimeNs}`;
  } catch {
    return undefined;
  }
}

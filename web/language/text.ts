// A file's text, and edits of it.

import type { Place, Position, Source } from "../package/types.ts";
import type { Edit } from "./types.ts";

/** The same text whichever encoding and line ends it was saved with, and whether it comes from an editor or the disk. */
export function textOf(content: Source | undefined): string {
  if (content === undefined) return "";
  const encoding = content[0] === 0xff ? "utf-16le" : content[0] === 0xfe ? "utf-16be" : "utf-8";
  const text = typeof content === "string" ? content : new TextDecoder(encoding).decode(content);
  return text.replace(/\r\n?/g, "\n");
}

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}

/** As a message gives it. */
export function placeText({ file, start }: Place): string {
  return `${file}:${start.line}:${start.column}`;
}

/** The edits are of this one text, and do not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const lineStarts = [Number(text.startsWith("\ufeff"))];
  for (const { index, 0: lineEnd } of text.matchAll(/\r\n?|\n/g)) lineStarts.push(index + lineEnd.length);
  const offsetOf = ({ line, column }: Position): number => (lineStarts[line - 1] ?? text.length) + column - 1;
  const lineEnd = /\r\n?/.exec(text)?.[0] ?? "\n";
  let [result, at] = ["", 0];
  for (const edit of edits.toSorted((a, b) => comparePositions(a.start, b.start))) {
    result += text.slice(at, offsetOf(edit.start)) + edit.text.replaceAll("\n", lineEnd);
    at = offsetOf(edit.end);
  }
  return result + text.slice(at);
}

/** The name of the standard library that a place is in, such as `electrical`. */
export function libraryOf(file: string): string | undefined {
  return /^std\.(?!arche$|csv$)([a-z]+)$/.exec(file)?.[1];
}

// Between the services' lines and columns and the editor's offsets.

import type { ChangeSpec, Text } from "@codemirror/state";
import type { Cursor, Edit } from "../../../../web/language/types.ts";
import type { Place, Position } from "../../../../web/package/types.ts";

export interface Range {
  from: number;
  to: number;
}

export function offsetOf(text: Text, { line, column }: Position): number {
  if (line > text.lines) return text.length;
  const { from, to } = text.line(Math.max(line, 1));
  return Math.min(from + Math.max(column - 1, 0), to);
}

export function rangeOf(text: Text, { start, end }: Place): Range {
  return { from: offsetOf(text, start), to: offsetOf(text, end) };
}

export function cursorAt(file: string, text: Text, offset: number): Cursor {
  const { number, from } = text.lineAt(offset);
  return { file, line: number, column: offset - from + 1 };
}

export function changesOf(text: Text, edits: Edit[]): ChangeSpec[] {
  return edits.map((edit) => ({ ...rangeOf(text, edit), insert: edit.text }));
}

// A long line wraps, and goes on to the right of where it starts, so that the blocks can still be seen.

import type { Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const HANG = 4;
const DEEPEST = 24;

const hanging = EditorView.decorations.of(({ viewport, state: { doc } }) => {
  const marks = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    const hang = Math.min(Math.max(text.search(/\S/), 0) + HANG, DEEPEST);
    marks.push(Decoration.line({ attributes: { style: `--hang: ${hang}ch` } }).range(from));
  }
  return Decoration.set(marks);
});

export const wrapping: Extension = [EditorView.lineWrapping, hanging];

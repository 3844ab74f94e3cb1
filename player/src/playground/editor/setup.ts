// CodeMirror's extensions for one file.

import { acceptCompletion, closeBrackets, closeBracketsKeymap, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, nextDiagnostic } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { libraryOf } from "../../../../web/language/text.ts";
import { isModelFile, isOfKind, type Project } from "../project.ts";
import { assistance } from "./assistance.ts";
import { archeSyntax, xmlSyntax } from "./syntax.ts";
import { wrapping } from "./wrapping.ts";

export type EditorCommand = "definition" | "references" | "rename" | "format" | "fix";

/** With the keys that VS Code has for them. */
export const EDITOR_COMMANDS: { command: EditorCommand; title: string; key: string; shown: string }[] = [
  { command: "definition", title: "Go to definition", key: "F12", shown: "F12, or Ctrl+click" },
  { command: "references", title: "Find references", key: "Shift-F12", shown: "Shift+F12" },
  { command: "rename", title: "Rename…", key: "F2", shown: "F2" },
  { command: "fix", title: "Apply the fix", key: "Mod-.", shown: "Ctrl+." },
  { command: "format", title: "Format", key: "Shift-Alt-f", shown: "Shift+Alt+F" },
];

function commandKeys(obey: (command: EditorCommand) => void): Extension {
  const run = (command: EditorCommand) => (): boolean => {
    obey(command);
    return true;
  };
  return [
    keymap.of(EDITOR_COMMANDS.map(({ command, key }) => ({ key, run: run(command) }))),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const anchor = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
        if (anchor === null || event.button !== 0) return false;
        view.dispatch({ selection: { anchor } });
        return run("definition")();
      },
    }),
  ];
}

export function extensionsFor(path: string, project: () => Project, obey: (command: EditorCommand) => void): Extension {
  const isLibrary = libraryOf(path) !== undefined;
  return [
    isModelFile(path) ? [archeSyntax, wrapping, indentOnInput(), bracketMatching(), closeBrackets()] : [],
    isOfKind(path, "mjcf") ? xmlSyntax : [],
    isModelFile(path) && !isLibrary ? [assistance(path, project), commandKeys(obey)] : [],
    EditorState.readOnly.of(isLibrary),
    EditorState.allowMultipleSelections.of(true),
    EditorView.clickAddsSelectionRange.of((event) => event.altKey),
    EditorView.contentAttributes.of({ "aria-label": `The text of ${path}`, tabindex: "0" }),
    [lintGutter(), lineNumbers(), highlightActiveLine(), highlightActiveLineGutter(), highlightSpecialChars()],
    [history(), drawSelection(), highlightSelectionMatches()],
    // Enter always starts a new line, as in the VS Code extension, since a line often ends in a name that starts another.
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      ...completionKeymap.filter(({ key }) => key !== "Enter"),
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      ...historyKeymap,
      { key: "F8", run: nextDiagnostic },
      indentWithTab,
    ]),
  ];
}

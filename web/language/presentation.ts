// How an editor that speaks the Language Server Protocol is to show the services' answers. VS Code uses the same names.

import type { Place } from "../package/types.ts";
import { placeText } from "./text.ts";
import type { Checked, Completion, Meaning, Problem, SymbolKind } from "./types.ts";

/** These are kinds both of a completion and of a symbol. */
export const EDITOR_KINDS = {
  constant: "Constant",
  enum: "Enum",
  "enum value": "EnumMember",
  record: "Struct",
  message: "Event",
  field: "Field",
  connector: "Interface",
  component: "Class",
  system: "Module",
  param: "Property",
  var: "Variable",
  quantity: "Variable",
  statistic: "Variable",
  lock: "Variable",
  port: "Interface",
  part: "Field",
  state: "EnumMember",
  function: "Function",
  parameter: "Variable",
  local: "Variable",
  keyframe: "Constant",
  deployment: "Module",
  block: "Struct",
  plan: "Module",
  case: "Method",
} as const satisfies Record<SymbolKind, string>;

export function completionKind({ kind }: Completion): (typeof EDITOR_KINDS)[SymbolKind] | "Keyword" {
  if (kind === "keyword") return "Keyword";
  return kind === "property" ? "Property" : kind === "library" ? "Module" : EDITOR_KINDS[kind];
}

/** Editors sort by text, so this keeps the order of the list. */
export function sortText(position: number): string {
  return String(position).padStart(5, "0");
}

/** A model's comment stays text: it makes no link, image or markup. */
export function markdownOf(meanings: Meaning[]): string {
  const described = meanings.map(({ summary, documentation }) => {
    const fence = "`".repeat(Math.max(2, ...(summary.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    return `${fence}arche\n${summary}\n${fence}\n\n${documentation.replace(/[\\`*_{}[\]()<>#+!|~&:@-]/g, "\\$&")}`.trimEnd();
  });
  return described.join("\n\n---\n\n");
}

export function doubtsWarning(doubts: Place[]): string {
  const listed =
    doubts.slice(0, 5).map(placeText).join(", ") + (doubts.length > 5 ? ` and ${doubts.length - 5} more` : "");
  return `The old name is still at ${listed}. What it means there is not known, so look whether it needs the new one.`;
}

export interface ShownProblem extends Omit<Problem, "severity"> {
  /** A hint is marked in the text, and is not listed as a problem. */
  severity: Problem["severity"] | "hint";
}

/** Each once, by file. One in a standard library, which is no file of the user's, goes to the top of its model. */
export function problemsByFile(all: Checked[]): Map<string, ShownProblem[]> {
  const seen = new Set<string>();
  const byFile = new Map<string, ShownProblem[]>();
  const start = { line: 1, column: 1 };
  for (const { root, files, diagnostics, explanations } of all) {
    for (const found of [...diagnostics, ...explanations.map((note) => ({ ...note, severity: "hint" as const }))]) {
      if (seen.has(found.text)) continue;
      seen.add(found.text);
      const shown = files.includes(found.file)
        ? found
        : { ...found, file: root, start, end: start, message: `${found.file}: ${found.message}` };
      byFile.set(shown.file, [...(byFile.get(shown.file) ?? []), shown]);
    }
  }
  return byFile;
}

/** The problems that touch these lines, for offering their fixes. */
export function problemsOnLines({ diagnostics }: Checked, file: string, first: number, last: number): Problem[] {
  return diagnostics.filter((found) => found.file === file && found.start.line <= last && found.end.line >= first);
}

/** A failure that has no place is shown as an error at the top of the file. */
export function failureIn(file: string, message: string, text = message): Checked {
  const start = { line: 1, column: 1 };
  const diagnostic = { severity: "error", message, file, start, end: start, text } as const;
  return { root: file, files: [file], diagnostics: [diagnostic], explanations: [], systems: [], hasDuration: false };
}

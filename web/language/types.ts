// What the language services take and give. All of it is plain data, but for a Workspace.

import type { CheckResult, Diagnostic, Place, Position, Source } from "../package/types.ts";

/** The files as the editor has them, saved or not. Paths have `/` between their parts. */
export interface Workspace {
  /** Gives nothing for a file that cannot be read. */
  read(path: string): Source | undefined;
  /** The `.arche` files that may import the one in question, the likeliest first. */
  models: readonly string[];
}

export interface Cursor extends Position {
  file: string;
}

/** `text` takes the place of what is there. */
export interface Edit extends Place {
  text: string;
}

export interface Fix {
  title: string;
  edits: Edit[];
}

export interface Problem extends Diagnostic {
  /** The likeliest first. */
  fixes?: Fix[];
  /** Of a note: what it names is simulated when the platform is on. */
  isOfPlatform?: boolean;
}

export interface Checked extends CheckResult {
  /** The file that was compiled: the one asked about, or one that imports it. */
  root: string;
  diagnostics: Problem[];
}

// biome-ignore format: the kinds read best as a paragraph
export type SymbolKind =
  | "constant" | "enum" | "enum value" | "record" | "message" | "field" | "connector" | "component" | "system" | "param"
  | "var" | "quantity" | "statistic" | "lock" | "port" | "part" | "state" | "function" | "parameter" | "local"
  | "keyframe" | "deployment" | "block" | "plan" | "case";

export interface Completion {
  label: string;
  kind: SymbolKind | "keyword" | "property" | "library";
  /** What to write in place of what is typed. */
  text: string;
  detail: string;
  documentation: string;
  /** Such as the import that a library's part needs. */
  alsoEdits: Edit[];
}

export interface Completions {
  /** What is there of the name, up to the cursor. */
  typed: Place;
  /** The likeliest first. They are not filtered by what is typed. */
  items: Completion[];
}

export interface Meaning {
  /** Its file may be a standard library, such as `std.electrical`. */
  declaration: Place;
  /** The declaration with its type, as model text. */
  summary: string;
  documentation: string;
}

export interface Description {
  name: Place;
  /** Several for a field of whichever message, and none where there is no name of the model's. */
  meanings: Meaning[];
}

export interface Reference extends Place {
  isDeclaration: boolean;
}

export interface Renaming {
  edits: Edit[];
  /** Words of that spelling that were left, since their meaning is not known, as in TypeScript. */
  doubts: Place[];
}

/** Its own place is that of its name. */
export interface OutlineEntry extends Place {
  name: string;
  kind: SymbolKind;
  detail: string;
  whole: Place;
  children: OutlineEntry[];
}

/** Where a component of a built system, and what it holds, is declared. */
export interface ComponentPlaces extends Place {
  /** The path of a part that has it. Empty for the system. */
  firstPart: string;
  parts: (Place & { name: string })[];
  ports: (Place & { name: string })[];
  /** Beside those of its `MachineView`. */
  states: Place[];
  transitions: Place[];
  /** Each `send`, `reply` and `log`, with the names in it, or for a log the text between its values. */
  outputs: (Place & { isLog: boolean; words: string[] })[];
}

// What the extension, its workers and its webview tell each other. All of it is plain data.

import type {
  Checked,
  Completions,
  Cursor,
  Description,
  Diagnostic,
  Edit,
  OutlineEntry,
  Place,
  Reference,
  Renaming,
} from "arche-sim";
import type { Command, ModelView, Update } from "../../../web/src/view/index.ts";

/** A model as the editor has it. Paths are absolute and use `/`, but for an untitled file's. */
export interface Source {
  file: string;
  /** The unsaved texts, which win over the disk. */
  open: Record<string, string>;
  system?: string;
  /** Whether it is run as by `archec run`. */
  platform?: boolean;
}

export type Loaded = { model: ModelView } | { errors: Diagnostic[] };

export interface Compiler {
  /** `neighbours` are the files that may import this one, the likeliest first. */
  check(source: Source, neighbours: string[]): Promise<Checked>;
  /** The neighbours that are models with this file in them. */
  modelsWith(source: Source, neighbours: string[]): Promise<string[]>;
  describe(source: Source): Promise<Loaded>;

  outline(source: Source, neighbours: string[]): Promise<OutlineEntry[]>;
  format(source: Source, neighbours: string[]): Promise<Edit[]>;
  complete(source: Source, neighbours: string[], cursor: Cursor): Promise<Completions>;
  describeName(source: Source, neighbours: string[], cursor: Cursor): Promise<Description>;
  references(source: Source, neighbours: string[], cursor: Cursor): Promise<Reference[]>;
  prepareRename(source: Source, neighbours: string[], cursor: Cursor): Promise<Place>;
  rename(source: Source, neighbours: string[], cursor: Cursor, newName: string): Promise<Renaming>;
  libraryText(name: string): Promise<string>;
}

export interface RunRequest {
  source: Source;
  /** It goes on until it is stopped. */
  isEndless: boolean;
}

export type ToRun = { type: "command"; command: Command } | { type: "drawn" };
/** A digest of each file as it was read, by its path. */
export type Digests = Record<string, string>;

export type FromRun =
  | { type: "loaded"; loaded: Loaded; digests: Digests }
  | { type: "update"; update: Update }
  | { type: "output"; text: string };

export interface Scene {
  model: ModelView;
  /** Numbers the runs, so that no command reaches a later run than it was meant for. Null when stopped. */
  run: number | null;
}

export interface Banner {
  tone: "info" | "error";
  text: string;
  /** Whether it is about a place in the model, which the extension can show. */
  hasPlace: boolean;
}

export type ToPanel =
  | { type: "scene"; scene: Scene | null }
  | { type: "banner"; banner: Banner | null }
  | { type: "update"; update: Update }
  | PlatformSwitch;

/** The panel says where its switch has been put, and is told that again when it is loaded anew. */
export type PlatformSwitch = { type: "platform"; isOn: boolean };

export type FromPanel =
  { type: "ready" | "run" | "stop" | "reveal" } | PlatformSwitch | { type: "toRun"; run: number; message: ToRun };

// What wasm/compiler exports. A file is named by its place among the sources that `read` gives.

import type { Reader } from "./model-files.ts";
import type { Request } from "./request.ts";

/** `report` is JSON. Without it, `refusal` says why. */
export interface Reply {
  report?: string;
  refusal?: string;
  program?: string;
  setup?: string;
  page?: string;
  world?: string;
}

/** The last two are elements, which go in only when the model needs them. */
export type PageTemplates = Record<"page" | "scriptHost" | "mujoco", string>;

export interface ReadModel {
  read(file: string, read: Reader): Reply;
  check(isForEditor: boolean): Reply;
  build(request: Request, mapsSource: boolean): Reply;
  world(read: Reader): Reply;
  page(request: Request & { inputs: string; watch: string[]; world: string }, templates: PageTemplates): Reply;
  complete(file: number, line: number, column: number): Reply;
  describe(file: number, line: number, column: number): Reply;
  references(file: number, line: number, column: number, newName: string): Reply;
  outline(file: number): Reply;
  delete(): void;
}

export interface NativeCompiler {
  ReadModel: new () => ReadModel;
  format(file: string, source: string | Uint8Array): Reply;
  /** Empty when there is no such library. */
  libraryText(name: string): string;
}

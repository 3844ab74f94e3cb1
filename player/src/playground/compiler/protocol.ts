// What the playground asks of its worker. Each call brings the files, so the worker can be replaced at any time.

import type {
  Checked,
  Completions,
  ComponentPlaces,
  Cursor,
  Description,
  Edit,
  OutlineEntry,
  Problem,
  Reference,
  Renaming,
} from "../../../../web/language/types.ts";
import type { PageTemplates } from "../../../../web/package/native.ts";
import type { Place } from "../../../../web/package/types.ts";
import type { Build } from "../../stage/run.ts";
import type { RunSetting } from "../../stage/setting.ts";
import type { Project } from "../project.ts";

export type Built = { build: Build; sourceMap: ComponentPlaces[] } | { problems: Problem[] };

export interface Compiler {
  /** The first call. `packed` is the compiler's module. */
  start(packed: string, hasMujoco: boolean): Promise<void>;
  /** The model of the main file, and then that of `shown` if it is no part of it. */
  check(project: Project, shown: string): Promise<Checked[]>;
  build(project: Project): Promise<Built>;
  /** A sim.html. */
  page(project: Project, setting: RunSetting, templates: PageTemplates): Promise<string>;

  complete(project: Project, cursor: Cursor): Promise<Completions>;
  describe(project: Project, cursor: Cursor): Promise<Description>;
  references(project: Project, cursor: Cursor): Promise<Reference[]>;
  prepareRename(project: Project, cursor: Cursor): Promise<Place>;
  rename(project: Project, cursor: Cursor, newName: string): Promise<Renaming>;
  outline(project: Project, file: string): Promise<OutlineEntry[]>;
  format(project: Project, file: string): Promise<Edit[]>;
  libraryText(name: string): Promise<string>;
}

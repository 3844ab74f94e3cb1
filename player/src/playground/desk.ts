// The playground's state: one model that is being edited, its run, and its draft. The views act only through this.

import { setDiagnostics } from "@codemirror/lint";
import { libraryOf } from "../../../web/language/text.ts";
import type { Fix } from "../../../web/language/types.ts";
import type { Place } from "../../../web/package/types.ts";
import { Stage } from "../stage/stage.ts";
import { Watched } from "../stage/watched.ts";
import { compiler } from "./compiler/thread.ts";
import { markOf } from "./editor/assistance.ts";
import { Documents } from "./editor/documents.ts";
import type { Range } from "./editor/positions.ts";
import { type EditorCommand, extensionsFor } from "./editor/setup.ts";
import { Keeper, type Opening } from "./keeper.ts";
import { type Lit, Pointing } from "./pointing.ts";
import { FORMAT, NEW_MODEL, type Project, type Stored } from "./project.ts";
import { Runner } from "./runner.ts";

export interface Message {
  text: string;
  tone: "info" | "error";
}

type Choices = Omit<Project, "files">;

export class Desk extends Watched {
  readonly stage = new Stage();
  readonly keeper = new Keeper(
    () => this.stored,
    (text) => this.say({ text, tone: "info" }),
  );
  readonly documents = new Documents(
    (path) =>
      extensionsFor(
        path,
        () => this.project,
        (command) => this.onCommand(command),
      ),
    {
      edited: (path, changes) => {
        this.pointing?.edited(path, changes);
        this.edited();
      },
      moved: () => this.followCursor(),
    },
  );
  readonly runner = new Runner(this.stage, {
    project: () => this.project,
    shownFile: () => this.documents.shown,
    checked: () => this.markProblems(),
    ran: (sourceMap) => {
      const { documents, stage } = this;
      const texts = Object.keys(documents.files).flatMap((path) => {
        const text = documents.textOf(path);
        return text ? [[path, text] as [string, typeof text]] : [];
      });
      this.pointing = stage.connection && new Pointing(stage.connection.model, sourceMap, texts);
      this.followCursor();
    },
  });

  choices: Choices = NEW_MODEL;
  pointing: Pointing | undefined;
  /** What the cursor is in. */
  lit: Lit | undefined;
  message: Message | null = null;
  /** On a phone, only one of the two is shown. */
  side: "text" | "run" = "text";
  /** Set by the views, since some commands ask the user. */
  onCommand: (command: EditorCommand) => void = () => undefined;
  private lastShown = "";

  get project(): Project {
    return { ...this.choices, files: this.documents.files };
  }

  get stored(): Stored {
    return { format: FORMAT, ...this.project, run: this.stage.setting };
  }

  /** Says whether it did. Work that the browser could not store is given up only if the user agrees. */
  open(opening: Opening): boolean {
    if (this.documents.shown) this.keeper.flush();
    if (
      this.keeper.isUnsaved &&
      !confirm("The model that is open could not be stored. Open the other one, and lose it?")
    )
      return false;
    const { name, main, system, platform, files, run = {} } = opening.stored;
    this.choices = { name, main, system, platform };
    this.pointing = this.lit = undefined;
    this.lastShown = main;
    this.stage.clear(run);
    this.runner.forget();
    this.documents.replaceAll(files, main);
    this.keeper.opened(opening);
    this.runner.update();
    this.say(null);
    return true;
  }

  choose(choices: Partial<Choices>): void {
    this.choices = { ...this.choices, ...choices };
    this.edited();
    this.changed();
  }

  show(side: Desk["side"]): void {
    this.side = side;
    this.changed();
  }

  say(message: Message | null): void {
    this.message = message;
    this.changed();
  }

  /** A failure becomes a message. */
  async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      const text = error instanceof Error ? error.message : String(error);
      this.say({ tone: "error", text: text.replace(/^\p{Ll}/u, (first) => first.toUpperCase()) });
    }
  }

  /** Its places are those of the text that was checked, so it waits for no later one. */
  applyFix({ edits }: Fix): void {
    if (this.runner.status !== "stale") this.documents.applyEdits(edits);
    this.documents.view.focus();
  }

  /** `range` is where it is now, if that is not what the place says. A library's text is fetched first. */
  async goTo(place: Place, range?: Range): Promise<void> {
    const library = libraryOf(place.file);
    if (library && !this.documents.textOf(place.file))
      this.documents.put(place.file, await compiler.libraryText(library));
    const found = range ?? this.documents.rangeOf(place);
    if (found) this.documents.reveal(place.file, found);
  }

  private edited(): void {
    this.keeper.edited();
    this.runner.update();
  }

  private followCursor(): void {
    const { shown, view } = this.documents;
    // A file that is no part of the model is checked only while it is shown.
    if (shown !== this.lastShown) this.runner.update();
    this.lastShown = shown;
    const lit = this.pointing?.at(shown, view.state.selection.main.head);
    if (JSON.stringify(lit) === JSON.stringify(this.lit)) return;
    this.lit = lit;
    this.changed();
  }

  private markProblems(): void {
    for (const path of this.documents.paths) {
      const state = this.documents.stateOf(path);
      if (!state) continue;
      const marks = this.runner.problems
        .get(path)
        ?.map((problem) => markOf(state.doc, problem, (fix) => this.applyFix(fix)));
      this.documents.update(path, setDiagnostics(state, marks ?? []));
    }
  }
}

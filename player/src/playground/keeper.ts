// Keeps the work: which model the page opens with, and saving it as a draft once it is edited.

import { carried } from "../page.ts";
import { Watched } from "../stage/watched.ts";
import { FORMAT, NEW_MODEL, type Project, readStored, type Stored } from "./project.ts";
import { type Draft, type DraftMark, listDrafts, readDraft, saveDraft, saveRun } from "./storage/drafts.ts";
import { bareAddress, readFragment } from "./storage/link.ts";

/** Put in by the bundler. */
declare const ARCHE_EXAMPLES: (Project & { about: string })[];
export const EXAMPLES = ARCHE_EXAMPLES;
const FIRST_EXAMPLE = "traffic-crossing";
/** Saving a large model takes time, so keys that come together are saved together. Leaving the page saves at once. */
const SAVE_AFTER_MS = 150;

/** A model to open, and where it comes from. */
export interface Opening {
  stored: Stored;
  source: "draft" | "example" | "link" | "files" | "page";
  mark?: DraftMark;
}

/** What a tab has open. It is in the tab's history, which outlasts a reload. */
interface TabState {
  page: string;
  draft?: string;
  example?: string;
  run?: Stored["run"];
}

const givenText = carried("arche-project");
/** Tells apart the playgrounds that were written for different models, which all share one storage on a disk. */
const PAGE = givenText === "null" ? "" : fingerprint(givenText);

function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}-${hash >>> 0}`;
}

export const fromDraft = ({ stored, id, revision }: Draft): Opening => ({
  stored,
  source: "draft",
  mark: { id, revision },
});
export const fromExample = (project: Project): Opening => ({
  stored: readStored({ ...project, format: FORMAT }),
  source: "example",
});

/** Throws an Error whose message goes on from "This link". */
export async function fromAddress(): Promise<Opening | undefined> {
  const fragment = location.hash.slice(1);
  if (fragment === "") return undefined;
  return fragment === "new" ? fromExample(NEW_MODEL) : { stored: await readFragment(fragment), source: "link" };
}

/** What this tab had before a reload; else the latest draft; else the model that the page was written for, or an example. */
export function fromLastVisit(): Opening {
  const tab: TabState | undefined = history.state?.page === PAGE ? history.state : undefined;
  const draft = tab ? readDraft(tab.draft ?? "") : listDrafts().find(({ page }) => page === PAGE || PAGE === "");
  const example = [NEW_MODEL, ...EXAMPLES].find(
    ({ name }) => name === (tab?.example ?? (PAGE ? undefined : FIRST_EXAMPLE)),
  );
  const opening: Opening = draft ? fromDraft(draft) : example ? fromExample(example) : fromPage();
  return { ...opening, stored: { ...opening.stored, run: tab?.run ?? opening.stored.run } };
}

export function fromPage(): Opening {
  return PAGE ? { stored: readStored(JSON.parse(givenText)), source: "page" } : fromExample(NEW_MODEL);
}

export const hasOwnModel = PAGE !== "";

export class Keeper extends Watched {
  source: Opening["source"] = "example";
  mark: DraftMark | undefined;
  /** The browser's storage is full or refused, so the edits are only in this tab. */
  isUnsaved = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly current: () => Stored,
    private readonly inform: (text: string) => void,
  ) {
    super();
    addEventListener("pagehide", () => this.flush());
    document.addEventListener("visibilitychange", () => this.flush());
    addEventListener("beforeunload", (event) => {
      this.flush();
      if (this.isUnsaved) event.preventDefault();
    });
  }

  /** Nothing is stored until it is edited, so looking at a link or an example replaces no draft and adds none. */
  opened({ source, mark }: Opening): void {
    [this.source, this.mark, this.isUnsaved] = [source, mark, false];
    if (source === "files") this.save();
    else this.noteInTab();
    this.changed();
  }

  edited(): void {
    this.timer ??= setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  /** Saves what waits, and the state of the run. */
  flush(): void {
    if (this.timer !== undefined || this.isUnsaved) this.save();
    try {
      if (this.mark) saveRun(this.mark, this.current().run);
    } catch {
      // The text is safe, and the tab's history has the run.
    }
    // The address may be a link that is about to be opened.
    if (location.hash === "") this.noteInTab();
  }

  private save(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      const before = this.mark;
      this.mark = saveDraft(before, this.current(), PAGE);
      if (before && before.id !== this.mark.id && readDraft(before.id))
        this.inform("Another tab has changed this draft, so yours is kept as a second one. Open lists both.");
      [this.source, this.isUnsaved] = ["draft", false];
      // Browsers limit how often the history may change.
      if (before?.id !== this.mark.id) this.noteInTab();
    } catch {
      this.isUnsaved = true;
    }
    this.changed();
  }

  /** A link stays in the address until its model is edited. */
  private noteInTab(): void {
    if (this.source === "link") return;
    const { name, run } = this.current();
    const state: TabState = {
      page: PAGE,
      draft: this.mark?.id,
      example: this.source === "example" ? name : undefined,
      run,
    };
    history.replaceState(state, "", bareAddress());
  }
}

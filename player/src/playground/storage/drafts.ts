// Drafts in the browser's storage, one key each. A tab writes over a draft only if it wrote or read the revision that is
// there. Otherwise another tab has changed it, and this one's work becomes a draft of its own.

import { readStored, type Stored } from "../project.ts";

const PREFIX = "arche-draft:";

export interface DraftMark {
  id: string;
  /** Changes with the text, and not with the run. */
  revision: string;
}

export interface Draft extends DraftMark {
  /** In milliseconds since 1970. */
  savedAt: number;
  /** Tells which playground file it was started in, when that came with a model. */
  page: string;
  stored: Stored;
}

const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? "";

/** The text is the work, so a draft whose run cannot be read opens without that. */
function readWithAnyRun(stored: object): Stored {
  try {
    return readStored(stored);
  } catch {
    return readStored({ ...stored, run: {} });
  }
}

/** One that this playground cannot read is left alone, as it may be a newer one's. */
export function readDraft(id: string): Draft | undefined {
  try {
    const { revision, savedAt, page, ...stored } = JSON.parse(localStorage.getItem(PREFIX + id) ?? "");
    return {
      id,
      revision: String(revision),
      savedAt: Number(savedAt),
      page: String(page),
      stored: readWithAnyRun(stored),
    };
  } catch {
    return undefined;
  }
}

/** The latest first. */
export function listDrafts(): Draft[] {
  try {
    const ids = Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
    return ids.flatMap((id) => readDraft(id) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    // The browser may refuse storage altogether.
    return [];
  }
}

function write({ id, stored, ...about }: Draft): void {
  localStorage.setItem(PREFIX + id, JSON.stringify({ ...stored, ...about }));
}

/** Gives the mark under which it is now kept. Throws when the storage is full or refused. */
export function saveDraft(mark: DraftMark | undefined, stored: Stored, page: string): DraftMark {
  const isOurs = mark && readDraft(mark.id)?.revision === mark.revision;
  const saved = { id: isOurs ? mark.id : newId(), revision: newId() };
  write({ ...saved, savedAt: Date.now(), page, stored });
  return saved;
}

/** Only looking at a run makes no new draft, so this does nothing when another tab has changed the text. */
export function saveRun({ id, revision }: DraftMark, run: Stored["run"]): void {
  const draft = readDraft(id);
  if (draft?.revision === revision) write({ ...draft, stored: { ...draft.stored, run } });
}

export function deleteDraft(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

// The playground's dialogs: one that asks for a name, the link, and the list of drafts and examples.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../../../../web/src/view/index.ts";
import { Dialog } from "../../shell/dialogs.tsx";
import { IconButton } from "../../shell/icons.tsx";
import type { Desk } from "../desk.ts";
import { EXAMPLES, fromDraft, fromExample, fromPage, hasOwnModel, type Opening } from "../keeper.ts";
import { deleteDraft, listDrafts } from "../storage/drafts.ts";

/** Some mail and chat programs cut a longer link. */
const SAFE_LINK_LENGTH = 8000;

export interface Question {
  title: string;
  label: string;
  first: string;
  /** Throws the reason for refusing the answer, and the dialog stays. */
  take(answer: string): unknown;
}

function useSelectedInput(): { current: HTMLInputElement | null } {
  const input = useRef<HTMLInputElement | null>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  return input;
}

export function NameDialog({ question, onClose }: { question: Question; onClose(): void }): VNode {
  const input = useSelectedInput();
  const [fault, setFault] = useState("");
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    try {
      await question.take(input.current?.value.trim() ?? "");
      onClose();
    } catch (error) {
      setFault(error instanceof Error ? error.message : String(error));
    }
  }
  return (
    <Dialog title={question.title} onClose={onClose}>
      <form class="one-field" onSubmit={submit}>
        <input
          type="text"
          ref={input}
          aria-label={question.label}
          aria-invalid={fault !== ""}
          defaultValue={question.first}
          maxLength={200}
          spellcheck={false}
          autocapitalize="off"
        />
        <button type="submit" class="primary">
          OK
        </button>
      </form>
      {fault && (
        <p class="refusal" role="alert">
          {fault}
        </p>
      )}
    </Dialog>
  );
}

export function LinkDialog({ link, onClose }: { link: string; onClose(): void }): VNode {
  const input = useSelectedInput();
  const [label, setLabel] = useState("Copy");
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(link);
      setLabel("Copied");
    } catch {
      input.current?.select();
      setLabel("Press Ctrl+C");
    }
  }
  return (
    <Dialog title="Share a link" onClose={onClose}>
      <p class="aside">The link holds the files, the seed, the inputs and the time. Nothing is uploaded.</p>
      <div class="one-field">
        <input type="text" ref={input} aria-label="Link" value={link} readOnly />
        <button type="button" class="primary" onClick={copy}>
          {label}
        </button>
      </div>
      {location.protocol === "file:" && (
        <p class="aside">
          This playground is a file on your disk. Someone else can put what follows the <code>#</code> after the address
          of any other.
        </p>
      )}
      {link.length > SAFE_LINK_LENGTH && (
        <p class="aside">
          It has {counted(link.length, "character")}, and some mail and chat programs cut so long a link.
        </p>
      )}
    </Dialog>
  );
}

export function OpenDialog({ desk, onClose }: { desk: Desk; onClose(): void }): VNode {
  const [drafts, setDrafts] = useState(() => {
    desk.keeper.flush();
    return listDrafts();
  });
  const choice = (name: string, detail: string, opening: () => Opening): VNode => (
    <button type="button" onClick={() => desk.attempt(() => desk.open(opening())).then(onClose)}>
      <b>{name}</b>
      <small>{detail}</small>
    </button>
  );
  function remove(id: string, name: string): void {
    if (!confirm(`Delete the draft "${name}" for good?`)) return;
    deleteDraft(id);
    setDrafts(listDrafts());
  }
  return (
    <Dialog title="Open a model" onClose={onClose}>
      {drafts.length > 0 && <h3>Drafts in this browser</h3>}
      <ul class="choices">
        {drafts.map((draft) => {
          const { id, savedAt, stored } = draft;
          const isOpen = id === desk.keeper.mark?.id;
          const when = new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
          return (
            <li key={id}>
              {choice(
                stored.name,
                `${when} · ${counted(Object.keys(stored.files).length, "file")}${isOpen ? " · open" : ""}`,
                () => fromDraft(draft),
              )}
              {!isOpen && (
                <IconButton
                  icon="close"
                  label={`Delete the draft ${stored.name}`}
                  onClick={() => remove(id, stored.name)}
                />
              )}
            </li>
          );
        })}
      </ul>
      <h3>Examples</h3>
      <ul class="choices">
        {hasOwnModel && <li>{choice("This page's model", "As it was when the page was written", fromPage)}</li>}
        {EXAMPLES.map((example) => (
          <li key={example.name}>{choice(example.name, example.about, () => fromExample(example))}</li>
        ))}
      </ul>
    </Dialog>
  );
}

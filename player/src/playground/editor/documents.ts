// The files that are being edited. One view shows them in turn, and each keeps its own history, selection and scroll.

import {
  type ChangeSet,
  EditorSelection,
  EditorState,
  type Extension,
  type StateEffect,
  type Text,
  type TransactionSpec,
} from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { libraryOf } from "../../../../web/language/text.ts";
import type { Cursor, Edit } from "../../../../web/language/types.ts";
import type { Place } from "../../../../web/package/types.ts";
import { Watched } from "../../stage/watched.ts";
import { holdsBytes } from "../project.ts";
import { changesOf, cursorAt, type Range, rangeOf } from "./positions.ts";

interface Document {
  state: EditorState;
  /** The same as the state has. It is kept, since joining a long file's lines takes time. */
  text: string;
  scroll?: StateEffect<unknown>;
}

/** Its views hear of every change. These two are told more. */
export interface DocumentListener {
  edited(path: string, changes?: ChangeSet): void;
  moved(): void;
}

export class Documents extends Watched {
  readonly view = new EditorView({
    dispatchTransactions: (transactions) => {
      this.view.update(transactions);
      for (const { state, docChanged, changes } of transactions)
        this.store(this.shown, state, docChanged ? changes : undefined);
      if (transactions.some(({ selection }) => selection)) this.listener.moved();
    },
  });
  shown = "";
  /** The model's files, and the standard libraries that have been looked into. */
  private documents = new Map<string, Document>();

  constructor(
    private readonly extensionsFor: (path: string) => Extension,
    private readonly listener: DocumentListener,
  ) {
    super();
  }

  get paths(): string[] {
    return [...this.documents.keys()];
  }

  get files(): Record<string, string> {
    return Object.fromEntries(
      [...this.documents].flatMap(([path, { text }]) => (libraryOf(path) ? [] : [[path, text]])),
    );
  }

  get cursor(): Cursor {
    const { doc, selection } = this.view.state;
    return cursorAt(this.shown, doc, selection.main.head);
  }

  textOf(path: string): Text | undefined {
    return this.documents.get(path)?.state.doc;
  }

  /** The main file comes first, and is shown. */
  replaceAll(files: Record<string, string>, main: string): void {
    this.documents = new Map();
    for (const path of new Set([main, ...Object.keys(files)])) this.create(path, files[path] ?? "");
    this.shown = "";
    this.show(main);
  }

  /** A file that is there already gets the text as an edit, which can be undone. */
  put(path: string, text: string): void {
    const old = this.textOf(path);
    if (old && !holdsBytes(text)) {
      this.update(path, { changes: { from: 0, to: old.length, insert: text } });
      return;
    }
    this.create(path, text);
    if (path === this.shown) this.view.setState(this.stateOf(path) as EditorState);
    if (!libraryOf(path)) this.listener.edited(path);
    this.changed();
  }

  remove(path: string): void {
    this.documents.delete(path);
    if (path === this.shown) this.show(this.paths[0] ?? "");
    if (!libraryOf(path)) this.listener.edited(path);
    this.changed();
  }

  rename(from: string, to: string): void {
    this.documents = new Map([...this.documents].map(([path, document]) => [path === from ? to : path, document]));
    this.create(to, this.documents.get(to)?.text ?? "");
    if (from === this.shown) this.show(to);
    this.listener.edited(to);
    this.changed();
  }

  show(path: string): void {
    const [old, next] = [this.documents.get(this.shown), this.documents.get(path)];
    if (!next || path === this.shown) return;
    if (old) old.scroll = this.view.scrollSnapshot();
    this.shown = path;
    this.view.setState(next.state);
    this.view.dispatch({ effects: next.scroll ?? EditorView.scrollIntoView(0), selection: next.state.selection });
    this.changed();
  }

  /** Puts the cursor at the start of the range, in the middle of the view. */
  reveal(path: string, { from }: Range): void {
    this.show(path);
    this.view.dispatch({
      selection: EditorSelection.cursor(from),
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
  }

  rangeOf(place: Place): Range | undefined {
    const text = this.textOf(place.file);
    return text && rangeOf(text, place);
  }

  applyEdits(edits: Edit[]): void {
    for (const [path, { state }] of this.documents) {
      const own = edits.filter(({ file }) => file === path);
      if (own.length > 0) this.update(path, { changes: changesOf(state.doc, own), userEvent: "input.edit" });
    }
  }

  /** For a file that is shown or not. */
  update(path: string, spec: TransactionSpec): void {
    if (path === this.shown) {
      this.view.dispatch(spec);
      return;
    }
    const transaction = this.documents.get(path)?.state.update(spec);
    if (transaction) this.store(path, transaction.state, transaction.docChanged ? transaction.changes : undefined);
  }

  stateOf(path: string): EditorState | undefined {
    return this.documents.get(path)?.state;
  }

  private create(path: string, doc: string): void {
    const extensions = this.extensionsFor(path);
    if (holdsBytes(doc)) {
      const note = "This file is kept as it is, and cannot be edited here.";
      const state = EditorState.create({ doc: note, extensions: [EditorState.readOnly.of(true), extensions] });
      this.documents.set(path, { state, text: doc });
      return;
    }
    const state = EditorState.create({ doc, extensions });
    this.documents.set(path, { state, text: state.doc.toString() });
  }

  private store(path: string, state: EditorState, changes: ChangeSet | undefined): void {
    const document = this.documents.get(path);
    if (!document) return;
    document.state = state;
    if (!changes) return;
    document.text = state.doc.toString();
    this.listener.edited(path, changes);
  }
}

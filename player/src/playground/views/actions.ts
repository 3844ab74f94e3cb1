// What the menus and the editor's keys do.

import { importersOf } from "../../../../web/language/imports.ts";
import { doubtsWarning } from "../../../../web/language/presentation.ts";
import type { Reference } from "../../../../web/language/types.ts";
import { download } from "../../shell/download.ts";
import { MAX_LABELLED } from "../../shell/folding.ts";
import { compiler } from "../compiler/thread.ts";
import type { Desk } from "../desk.ts";
import type { EditorCommand } from "../editor/setup.ts";
import { FORMAT, isModelFile, pathFault, sizeFault } from "../project.ts";
import { pageOf } from "../sharing.ts";
import { fileNameOf, projectOf, readFiles } from "../storage/files.ts";
import { drawingSvg, largeDiagramSvg, plotsSvg } from "../svg.tsx";
import type { Question } from "./dialogs.tsx";

export interface Asking {
  ask(question: Question): void;
  showReferences(references: Reference[]): void;
}

/** An answer's places are of no use once the text has changed. */
async function aboutThisText<Answer>(desk: Desk, question: Promise<Answer>): Promise<Answer> {
  const asked = JSON.stringify(desk.documents.files);
  const answer = await question;
  if (asked !== JSON.stringify(desk.documents.files)) throw new Error("The text has changed meanwhile. Try again.");
  return answer;
}

export async function obey(desk: Desk, command: EditorCommand, { ask, showReferences }: Asking): Promise<void> {
  const { documents, project, runner } = desk;
  const { cursor, shown } = documents;
  const inform = (text: string): void => desk.say({ tone: "info", text });
  documents.view.focus();
  if (command === "definition") {
    const [meaning] = (await compiler.describe(project, cursor)).meanings;
    if (meaning) await desk.goTo(meaning.declaration);
    else inform("There is no name of the model's at the cursor.");
  } else if (command === "references") {
    const references = await compiler.references(project, cursor);
    if (references.length > 0) showReferences(references);
    else inform("There is no name of the model's at the cursor.");
  } else if (command === "format") {
    documents.applyEdits(await aboutThisText(desk, compiler.format(project, shown)));
  } else if (command === "fix") {
    await runner.settled();
    const fix = runner.problems
      .get(shown)
      ?.find(({ start, end, fixes }) => fixes && start.line <= cursor.line && cursor.line <= end.line)?.fixes?.[0];
    if (fix) desk.applyFix(fix);
    else inform("No fix is offered on this line.");
  } else {
    const { from, to } = documents.rangeOf(await compiler.prepareRename(project, cursor)) ?? {};
    const first = documents.view.state.sliceDoc(from, to);
    async function take(name: string): Promise<void> {
      const { edits, doubts } = await aboutThisText(desk, compiler.rename(desk.project, cursor, name));
      documents.applyEdits(edits);
      if (doubts.length > 0) desk.say({ tone: "error", text: doubtsWarning(doubts) });
    }
    ask({ title: `Rename ${first}`, label: "New name", first, take });
  }
}

function requireNew({ documents }: Desk, path: string): void {
  const fault = pathFault(path) ?? sizeFault({ ...documents.files, [path]: "" });
  if (fault) throw new Error(fault);
  if (documents.textOf(path)) throw new Error(`There is a ${path} already.`);
}

const withEnding = (name: string): string => (/\.\w+$/.test(name) || name === "" ? name : `${name}.arche`);

export function newFileQuestion(desk: Desk): Question {
  function take(name: string): void {
    const path = withEnding(name);
    requireNew(desk, path);
    desk.documents.put(path, "");
    desk.documents.show(path);
  }
  return { title: "New file", label: "The file's name", first: "parts.arche", take };
}

export function renameFileQuestion(desk: Desk): Question {
  const { shown } = desk.documents;
  function take(name: string): void {
    const path = withEnding(name);
    if (path === shown) return;
    requireNew(desk, path);
    if (desk.choices.main === shown) desk.choose({ main: path });
    desk.documents.rename(shown, path);
  }
  return { title: `Rename ${shown}`, label: "The file's name", first: shown, take };
}

export function deleteFile(desk: Desk): void {
  const { documents } = desk;
  const [path, text = ""] = [documents.shown, documents.files[documents.shown]];
  if (text.trim() !== "" && !confirm(`Delete ${path} from this model?`)) return;
  documents.remove(path);
}

/** They join the model that is open. One with the name of a file that is there takes its place, which Ctrl+Z takes back. */
function joinFiles(desk: Desk, files: Record<string, string>): void {
  const fault = sizeFault({ ...desk.documents.files, ...files });
  if (fault) throw new Error(fault);
  for (const [path, text] of Object.entries(files)) desk.documents.put(path, text);
  desk.documents.show(Object.keys(files)[0] ?? "");
}

export async function addFiles(desk: Desk, chosen: File[]): Promise<void> {
  joinFiles(desk, await readFiles(chosen));
}

/** They become a model of their own, unless they are only tables. */
export async function openFiles(desk: Desk, chosen: File[]): Promise<void> {
  const files = await readFiles(chosen);
  const workspace = { models: Object.keys(files).filter(isModelFile), read: (path: string) => files[path] };
  const project = projectOf(files, (path) => importersOf(workspace, path));
  if (project) desk.open({ stored: { format: FORMAT, ...project }, source: "files" });
  else joinFiles(desk, files);
}

export async function exportPage(desk: Desk): Promise<void> {
  download({ name: "sim.html", mediaType: "text/html", text: await pageOf(desk) });
}

export async function exportSvg(desk: Desk, area: "diagram" | "machine" | "plots"): Promise<void> {
  // A panel is laid out only while it is shown, which on a phone it may not be.
  desk.show("run");
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  const panel = document.querySelector(`.panel.${area}`);
  const { frame, session } = desk.stage.run ?? {};
  if (!panel || !frame || !session) throw new Error(`This run has no ${area === "machine" ? "state machine" : area}.`);
  const { parts, platform } = session.model;
  const isLarge = area === "diagram" && parts.length > MAX_LABELLED;
  const text =
    area === "plots"
      ? plotsSvg(panel, frame, platform.lanes)
      : isLarge
        ? largeDiagramSvg(panel, session)
        : drawingSvg(panel);
  download({
    name: fileNameOf(desk.project, `-${area === "machine" ? "states" : area}.svg`),
    mediaType: "image/svg+xml",
    text,
  });
}

// Files from and to the user's disk. Several go as one zip file, as the store's "Download all" gives them.

import { strToU8, unzipSync, zipSync } from "fflate";
import { textOf } from "../../../../web/language/text.ts";
import { normalise } from "../../../../web/package/model-files.ts";
import { download } from "../../shell/download.ts";
import {
  bytesAsText,
  contentOf,
  ENDINGS,
  isModelFile,
  isOfKind,
  MOST_CHARACTERS,
  MOST_FILES,
  type Project,
  pathFault,
  sizeFault,
} from "../project.ts";

export const FILE_TYPES = ["arche", ...Object.values(ENDINGS).flat(), "zip"].map((ending) => `.${ending}`).join();

const isWanted = (path: string): boolean =>
  (/\.arche$/i.test(path) || !isModelFile(path)) && !/(^|\/)(\.|__MACOSX)/.test(path);
const TOO_LARGE = `the playground holds ${MOST_FILES} files and ${MOST_CHARACTERS >> 20} MB at most`;

function unzipped(name: string, bytes: Uint8Array): [string, Uint8Array][] {
  let [size, count] = [0, 0];
  const filter = ({ name: path, originalSize }: { name: string; originalSize: number }): boolean => {
    if (!isWanted(path)) return false;
    size += originalSize;
    return ++count <= MOST_FILES && size <= MOST_CHARACTERS;
  };
  let entries: Record<string, Uint8Array>;
  try {
    entries = unzipSync(bytes, { filter });
  } catch {
    throw new Error(`${name} is not a zip file, or it is damaged.`);
  }
  if (count > MOST_FILES || size > MOST_CHARACTERS) throw new Error(`${name} is too large: ${TOO_LARGE}.`);
  return Object.entries(entries);
}

/** A table's file may be in Windows-1252, since its numbers are the same there. */
function decoded(path: string, bytes: Uint8Array): string {
  if (isOfKind(path, "asset")) return bytesAsText(bytes);
  const text = textOf(bytes);
  if (text.includes("\0") || (isModelFile(path) && text.includes("\ufffd")))
    throw new Error(`${path} is not UTF-8 text. Save it as ${isOfKind(path, "table") ? "CSV in " : ""}UTF-8.`);
  return text;
}

/** Texts by path. Throws an Error that names the file at fault. */
export async function readFiles(chosen: File[]): Promise<Record<string, string>> {
  const texts = new Map<string, string>();
  for (const file of chosen) {
    const name = file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
    if (file.webkitRelativePath && !isWanted(name)) continue;
    if (file.size > MOST_CHARACTERS) throw new Error(`${name} is too large: ${TOO_LARGE}.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    for (const [path, content] of /\.zip$/i.test(name) ? unzipped(name, bytes) : [[name, bytes] as const]) {
      if (pathFault(normalise(path))) throw new Error(`${path} cannot be the name of a file here. Rename it.`);
      texts.set(normalise(path), decoded(path, content));
    }
  }
  const files = Object.fromEntries(texts);
  const fault = texts.size === 0 ? "There is no .arche or .csv file among these." : sizeFault(files);
  if (fault) throw new Error(fault);
  return files;
}

/** Its main file is one that has a system and that no other imports, if there is such a one. */
export function projectOf(files: Record<string, string>, importersOf: (path: string) => string[]): Project | undefined {
  const rank = (path: string): number =>
    4 * Number(importersOf(path).length === 0) +
    2 * Number(/^\s*system\s/m.test(files[path] ?? "")) +
    Number(/(^|\/)main\.arche$/.test(path));
  const [main] = Object.keys(files)
    .filter(isModelFile)
    .sort((a, b) => rank(b) - rank(a));
  if (main === undefined) return undefined;
  const name = main.replace(/(\/main)?\.arche$/, "").replace(/.*\//, "");
  return { name, main, system: "", platform: false, files };
}

export function fileNameOf({ name }: Project, ending: string): string {
  return `${name.replace(/[^\p{L}\p{N}_.-]+/gu, "-") || "model"}${ending}`;
}

export function saveFile(path: string, text: string): void {
  download({ name: path.replace(/.*\//, ""), mediaType: "application/octet-stream", text: contentOf(text) });
}

export function saveAll(project: Project): void {
  const bytesIn = (content: string | Uint8Array): Uint8Array =>
    typeof content === "string" ? strToU8(content) : content;
  const entries = Object.fromEntries(
    Object.entries(project.files).map(([path, text]) => [path, bytesIn(contentOf(text))]),
  );
  download({
    name: fileNameOf(project, ".zip"),
    mediaType: "application/zip",
    text: zipSync(entries) as Uint8Array<ArrayBuffer>,
  });
}

// A model's files, as the compiler asks for them.

import { refuse, text } from "../src/api.ts";
import type { Source, SourceOptions } from "./types.ts";

/** A string says why the file cannot be read. An exception must not pass through the compiler. */
export type Reader = (path: string) => { identity: string; content: Source } | string;

/** Without `.`, `..` where it can go, or backslashes, so that each file has one name. */
export function normalise(path: string): string {
  const slashed = path.replaceAll("\\", "/");
  const root = /^\/{0,2}/.exec(slashed)?.[0] ?? "";
  const steps: string[] = [];
  for (const step of slashed.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "" && step !== "." && !(step === ".." && root)) steps.push(step);
  }
  return root + steps.join("/");
}

/** `instanceof` would miss the arrays of another frame or context. */
function asSource(given: unknown): Source | undefined {
  if (typeof given === "string") return given;
  return ArrayBuffer.isView(given) ? new Uint8Array(given.buffer, given.byteOffset, given.byteLength) : undefined;
}

const MISSING = "there is no such file";

export class ModelFiles {
  readonly main: string;
  readonly asked = new Set<string>();
  private readonly source: Source;
  private readonly readFile: SourceOptions["readFile"];

  constructor(source: Source, { file = "model.arche", readFile }: SourceOptions) {
    this.source = asSource(source) ?? refuse("source", "a model's text or bytes", source);
    this.main = text("file", file).replaceAll("\\", "/");
    if (readFile !== undefined && typeof readFile !== "function") refuse("readFile", "a function", readFile);
    this.readFile = readFile;
  }

  /** What callers are told that a file is called. */
  nameOf(path: string): string {
    return path === this.main ? path : normalise(path);
  }

  readonly read: Reader = (path) => {
    const identity = normalise(path);
    if (identity === normalise(this.main)) {
      this.asked.add(this.main);
      return { identity, content: this.source };
    }
    this.asked.add(identity);
    if (!this.readFile) return "nothing can read it; give the `readFile` option";
    try {
      const found = this.readFile(identity);
      if (found === undefined || found === null) return MISSING;
      const content = asSource(found);
      return content === undefined ? "`readFile` must give text or bytes, and not a promise" : { identity, content };
    } catch (error) {
      const { code, message } = Object(error);
      if (code === "EISDIR") return "this is a folder; name a file in it";
      return code === "ENOENT" ? MISSING : String(message ?? error);
    }
  };
}

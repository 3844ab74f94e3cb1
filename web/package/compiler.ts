// Calls the compiler, and gives its answers as data.

import { type Library, newLibrary, type Reply } from "./library.ts";
import { ModelError } from "./model-error.ts";
import type { ModelFiles } from "./model-files.ts";
import type { Request } from "./request.ts";
import type { CheckResult, Diagnostic, Place } from "./types.ts";

export interface Compiled {
  program: string;
  setup: string;
  diagnostics: Diagnostic[];
}

function readReport({ report, refusal }: Reply, files: ModelFiles): Omit<CheckResult, "files"> {
  if (report === undefined) throw new Error(refusal);
  const { diagnostics = [], systems = [], hasDuration = false }: Partial<CheckResult> = JSON.parse(report);
  const named = <T extends Place>(item: T): T => ({ ...item, file: files.nameOf(item.file) });
  return { diagnostics: diagnostics.map(named), systems: systems.map(named), hasDuration };
}

/** The compiler's limits fit the stacks that we have tried, but a worker or a phone may have less. */
function overflowDiagnostic(error: unknown, file: string): Diagnostic {
  const isOverflow = error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
  if (!isOverflow) throw error;
  const message = "this model nests too deeply for the stack of this JavaScript engine; split its deepest part";
  const start = { line: 1, column: 1 };
  return { severity: "error", message, file, start, end: start, text: `${file}: error: ${message}\n` };
}

/** Throws a ModelError. */
export function compile(library: Library, files: ModelFiles, request: Request): Compiled {
  let reply: Reply;
  try {
    reply = library.compile(files.main, files.read, request);
  } catch (error) {
    throw new ModelError([overflowDiagnostic(error, files.main)]);
  }
  const { diagnostics } = readReport(reply, files);
  const { program, setup } = reply;
  if (program === undefined || setup === undefined) throw new ModelError(diagnostics);
  return { program, setup, diagnostics };
}

/** An editor checks at every key, so one instance is kept for the next check. One that threw is not. */
let idle: Library | undefined;

export async function checkFiles(files: ModelFiles): Promise<CheckResult> {
  const kept = idle;
  idle = undefined;
  const library = kept ?? (await newLibrary());
  let reply: Reply;
  try {
    reply = library.check(files.main, files.read);
  } catch (error) {
    return {
      diagnostics: [overflowDiagnostic(error, files.main)],
      systems: [],
      files: [...files.asked],
      hasDuration: false,
    };
  }
  const report = readReport(reply, files);
  idle = library;
  return { ...report, files: [...files.asked] };
}

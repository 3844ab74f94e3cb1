// Calls the compiler, and gives its answers as data.

import type { CaseInfo } from "../src/types.ts";
import { type Library, type NativeModel, newLibrary, type Reply } from "./library.ts";
import { ModelError } from "./model-error.ts";
import type { ModelFiles } from "./model-files.ts";
import type { Request } from "./request.ts";
import type { CheckResult, Diagnostic, Place } from "./types.ts";

export interface Compiled {
  program: string;
  setup: string;
  diagnostics: Diagnostic[];
  cases: CaseInfo[];
  request: Request;
}

/** Throws a refusal. */
export function reportOf<Report>({ report, refusal }: Reply): Report {
  if (report === undefined) throw new Error(refusal);
  return JSON.parse(report);
}

function findingsOf(report: Partial<CheckResult>, files: ModelFiles): Omit<CheckResult, "files"> {
  const { diagnostics = [], explanations = [], systems = [], hasDuration = false } = report;
  const named = <T extends Place>(item: T): T => ({ ...item, file: files.nameOf(item.file) });
  return {
    diagnostics: diagnostics.map(named),
    explanations: explanations.map(named),
    systems: systems.map(named),
    hasDuration,
  };
}

/** The compiler's limits fit the stacks that we have tried, but a worker or a phone may have less. */
function overflowDiagnostic(error: unknown, file: string): Diagnostic {
  const isOverflow = error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
  if (!isOverflow) throw error;
  const message = "this model nests too deeply for the stack of this JavaScript engine; split its deepest part";
  const start = { line: 1, column: 1 };
  return { severity: "error", message, file, start, end: start, text: `${file}: error: ${message}\n` };
}

function withinStack(files: ModelFiles, call: () => Reply): Reply {
  try {
    return call();
  } catch (error) {
    throw new ModelError([overflowDiagnostic(error, files.main)]);
  }
}

export function readModel(library: Library, files: ModelFiles): NativeModel {
  const model = new library.CompiledModel();
  reportOf(withinStack(files, () => model.read(files.main, files.read)));
  return model;
}

/** Throws a ModelError. */
export function build(model: NativeModel, files: ModelFiles, request: Request): Compiled {
  const reply = withinStack(files, () => model.build(request));
  const report = reportOf<Partial<CheckResult> & Pick<Compiled, "cases">>(reply);
  const { diagnostics } = findingsOf(report, files);
  const { program, setup } = reply;
  if (program === undefined || setup === undefined) throw new ModelError(diagnostics);
  return { program, setup, diagnostics, cases: report.cases, request };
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
      explanations: [],
      systems: [],
      files: [...files.asked],
      hasDuration: false,
    };
  }
  const report = findingsOf(reportOf(reply), files);
  idle = library;
  return { ...report, files: [...files.asked] };
}

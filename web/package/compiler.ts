// Calls the compiler, and gives its answers as data.

import type { ComponentPlaces } from "../language/types.ts";
import type { CaseInfo } from "../src/types.ts";
import { ModelError, mjcfError } from "./model-error.ts";
import type { ModelFiles } from "./model-files.ts";
import type { ReadModel, Reply } from "./native.ts";
import type { Request } from "./request.ts";
import type { CheckResult, Diagnostic } from "./types.ts";

export interface Compiled {
  program: string;
  setup: string;
  diagnostics: Diagnostic[];
  cases: CaseInfo[];
  request: Request;
  /** Whether the built-in MuJoCo is its plant. */
  needsWorld: boolean;
  /** These two come only when a source map is asked for. */
  sourceMap?: ComponentPlaces[];
  needsScripts?: boolean;
}

/** Throws a refusal. */
export function reportOf<Report>({ report, refusal }: Reply, revive?: Parameters<typeof JSON.parse>[1]): Report {
  if (report === undefined) throw new Error(refusal);
  return JSON.parse(report, revive);
}

/** The same, with each `file` in it named as callers know it. */
export function placedReportOf<Report>(reply: Reply, files: ModelFiles): Report {
  return reportOf(reply, (key, value) => (key === "file" ? files.nameOf(value) : value));
}

/** The compiler's limits fit the stacks that we have tried, but a worker or a phone may have less. */
function overflowDiagnostic(error: unknown, file: string): Diagnostic {
  const isOverflow = error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
  if (!isOverflow) throw error;
  const message = "this model nests too deeply for the stack of this JavaScript engine; split its deepest part";
  const start = { line: 1, column: 1 };
  return { severity: "error", message, file, start, end: start, text: `${file}: error: ${message}\n` };
}

/** The instance of the compiler that threw this is of no more use. */
export class TooDeep extends ModelError {}

export function withinStack(files: ModelFiles, call: () => Reply): Reply {
  try {
    return call();
  } catch (error) {
    throw new TooDeep([overflowDiagnostic(error, files.main)]);
  }
}

/** Gives the names of its sources, in the order by which the compiler numbers them. */
export function readInto(model: ReadModel, files: ModelFiles): string[] {
  const { sources } = reportOf<{ sources: string[] }>(withinStack(files, () => model.read(files.main, files.read)));
  return sources.map((source) => files.nameOf(source));
}

/** Throws a ModelError. */
export function build(model: ReadModel, files: ModelFiles, request: Request, mapsSource = false): Compiled {
  const reply = withinStack(files, () => model.build(request, mapsSource));
  const report = placedReportOf<Omit<Compiled, "program" | "setup" | "request">>(reply, files);
  const { program, setup } = reply;
  if (program === undefined || setup === undefined) throw new ModelError(report.diagnostics);
  return { ...report, program, setup, request };
}

/** The files of the last build's plant, as MuJoCo takes them. Throws a ModelError. */
export function readWorld(model: ReadModel, files: ModelFiles): string {
  const { world, refusal = "" } = model.world(files.read);
  if (world === undefined) throw mjcfError(refusal);
  return world;
}

/** What `archec check` finds. For an editor, each diagnostic has its fixes, and a syntax error holds back no other. */
export function checkModel(model: ReadModel, files: ModelFiles, isForEditor: boolean): CheckResult {
  const reply = withinStack(files, () => model.check(isForEditor));
  return { ...placedReportOf<Omit<CheckResult, "files">>(reply, files), files: [...files.asked] };
}

/** The result of a check that could not be finished. Any other error than a ModelError is thrown again. */
export function failedCheck(error: unknown, files: string[]): CheckResult {
  if (!(error instanceof ModelError)) throw error;
  return { diagnostics: error.diagnostics, explanations: [], systems: [], files, hasDuration: false };
}

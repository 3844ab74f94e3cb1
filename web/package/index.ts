// The npm package: the compiler and the simulator, for Node and for browsers. docs/package.md describes it.

import { LanguageService } from "../language/service.ts";
import { refuse, refuseUnknown } from "../src/api.ts";
import { Engine, exactJson } from "../src/engine.ts";
import { type Clock, Simulator } from "../src/simulator.ts";
import type { ArcheSim } from "../src/types.ts";
import { build, type Compiled, checkModel, failedCheck, readInto, readWorld, reportOf } from "./compiler.ts";
import { type Library, type NativeModel, newLibrary } from "./library.ts";
import { mjcfError } from "./model-error.ts";
import { ModelFiles } from "./model-files.ts";
import { readBatchRequest, readRequest, withOptions } from "./request.ts";
import type { CheckResult, CompiledModel, LoadOptions, Source, SourceOptions, SweepResult } from "./types.ts";

export type { LanguageService } from "../language/service.ts";
export { applyEdits } from "../language/text.ts";
export type * from "../language/types.ts";
export { Session } from "../src/session.ts";
export type { Clock, Simulator } from "../src/simulator.ts";
export type * from "../src/types.ts";
export { ModelError } from "./model-error.ts";
export type * from "./types.ts";

const SOURCE_OPTIONS = ["file", "readFile"];
const LOAD_OPTIONS = [
  ...SOURCE_OPTIONS,
  "system",
  "platform",
  "interpret",
  "mujoco",
  "keyframe",
  "set",
  "seed",
  "duration",
  "inputs",
  "onDiagnostic",
];
const VARIATIONS = ["set", "seed", "duration", "inputs"];
const FRAME_MS = 16;

const defaultClock: Clock = {
  now: () => performance.now(),
  nextFrame: (callback) =>
    typeof requestAnimationFrame === "function" ? requestAnimationFrame(callback) : setTimeout(callback, FRAME_MS),
};

/** Compiles a model and starts it, paused with instant 0 done. A model that is refused rejects with a `ModelError`. */
export async function load(source: Source, options: LoadOptions = {}): Promise<ArcheSim> {
  refuseUnknown(options, LOAD_OPTIONS);
  return (await open(source, options)).api;
}

/** A script may check many models, so one instance is kept for the next check. One that threw is not. */
let idle: Library | undefined;

/** What `archec check` finds, and the model's systems. Faults in the model are in the result, and do not reject. */
export async function check(source: Source, options: SourceOptions = {}): Promise<CheckResult> {
  refuseUnknown(options, LOAD_OPTIONS);
  const files = new ModelFiles(source, options);
  const kept = idle;
  idle = undefined;
  const library = kept ?? (await newLibrary());
  try {
    const model = new library.ReadModel();
    readInto(model, files);
    const result = checkModel(model, files, false);
    model.delete();
    idle = library;
    return result;
  } catch (error) {
    return failedCheck(error, [...files.asked]);
  }
}

/** What an editor asks about models: problems with their fixes, completion, hover, definitions, rename and more. */
export function createLanguageService(): LanguageService {
  return new LanguageService(newLibrary);
}

/** Like `load`, for a host with views of its own: a `Session` over the result feeds them. */
export async function open(source: Source, options: LoadOptions & { clock?: Clock } = {}): Promise<Simulator> {
  refuseUnknown(options, [...LOAD_OPTIONS, "clock"]);
  const read = await readAndBuild(source, options);
  return simulatorOf(read, read.library, read.built, options);
}

/** Reads and checks a model once, for many runs. A model that is refused rejects with a `ModelError`. */
export async function compile(source: Source, options: LoadOptions = {}): Promise<CompiledModel> {
  refuseUnknown(options, LOAD_OPTIONS);
  const read = await readAndBuild(source, options);
  const { model, files, built } = read;
  const ask = <Report>(call: "run" | "test" | "sweep", own: object, known: string[]): Report => {
    refuseUnknown(own, [...VARIATIONS, ...known]);
    return reportOf(model[call](readBatchRequest(options, own)));
  };
  return {
    cases: built.cases,
    run: (own = {}) => ask("run", own, ["watch", "trace"]),
    test: (own = {}) => ask("test", own, ["case", "seeds"]),
    sweep: (own) => ask<{ sweep: SweepResult }>("sweep", own, ["sweep", "watch", "test", "case", "seeds"]).sweep,
    async load(own = {}) {
      refuseUnknown(own, VARIATIONS);
      const all = withOptions(options, own);
      const library = Object.assign(await newLibrary(), { world: read.library.world });
      return simulatorOf(read, library, build(model, files, readRequest(all)), all).api;
    },
  };
}

interface ReadModel {
  library: Library;
  files: ModelFiles;
  model: NativeModel;
  built: Compiled;
}

async function readAndBuild(source: Source, options: LoadOptions): Promise<ReadModel> {
  const { onDiagnostic = () => undefined } = options;
  if (typeof onDiagnostic !== "function") refuse("onDiagnostic", "a function", onDiagnostic);
  const files = new ModelFiles(source, options);
  const request = readRequest(options);
  const library = await newLibrary();
  const model = new library.CompiledModel();
  readInto(model, files);
  const built = build(model, files, request);
  if (built.needsWorld) {
    const { world, fault } = await (await import("./mujoco.ts")).worldOf(readWorld(model, files));
    if (fault) throw mjcfError(fault);
    library.world = world;
  }
  for (const diagnostic of built.diagnostics) onDiagnostic(diagnostic);
  return { library, files, model, built };
}

function simulatorOf(
  { model, files }: ReadModel,
  library: Library,
  { program, setup, request }: Compiled,
  options: LoadOptions & { clock?: Clock },
): Simulator {
  const { inputs, clock = defaultClock } = options;
  const engine = new Engine(library, program, setup);
  if (inputs !== undefined) engine.loadInputs(new TextEncoder().encode(exactJson(inputs)));
  return new Simulator(engine, clock, (settings) =>
    build(model, files, { ...request, settings: [...request.settings, ...settings] }),
  );
}

// The npm package: the compiler and the simulator, for Node and for browsers. docs/package.md describes it.

import { refuse } from "../src/api.ts";
import { Engine, exactJson } from "../src/engine.ts";
import { type Clock, Simulator } from "../src/simulator.ts";
import type { ArcheSim } from "../src/types.ts";
import { checkFiles, compile } from "./compiler.ts";
import { newLibrary } from "./library.ts";
import { ModelFiles } from "./model-files.ts";
import { readRequest, refuseUnknown } from "./request.ts";
import type { CheckResult, LoadOptions, Source, SourceOptions } from "./types.ts";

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
  "keyframe",
  "set",
  "seed",
  "duration",
  "inputs",
  "onDiagnostic",
];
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

/** What `archec check` finds, and the model's systems. Faults in the model are in the result, and do not reject. */
export async function check(source: Source, options: SourceOptions = {}): Promise<CheckResult> {
  refuseUnknown(options, LOAD_OPTIONS);
  return checkFiles(new ModelFiles(source, options));
}

/** Like `load`, for a host with views of its own: a `Session` over the result feeds them. */
export async function open(source: Source, options: LoadOptions & { clock?: Clock } = {}): Promise<Simulator> {
  refuseUnknown(options, [...LOAD_OPTIONS, "clock"]);
  const { inputs, onDiagnostic = () => undefined, clock = defaultClock } = options;
  if (typeof onDiagnostic !== "function") refuse("onDiagnostic", "a function", onDiagnostic);
  const files = new ModelFiles(source, options);
  const request = readRequest(options);
  const library = await newLibrary();
  const { program, setup, diagnostics } = compile(library, files, request);
  for (const diagnostic of diagnostics) onDiagnostic(diagnostic);
  const engine = new Engine(library, program, setup);
  if (inputs !== undefined) engine.loadInputs(new TextEncoder().encode(exactJson(inputs)));
  return new Simulator(engine, clock);
}

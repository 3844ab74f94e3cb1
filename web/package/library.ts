// Instances of the WebAssembly module that has the engine and the compiler. Its bytes are inside this script, so that
// no bundler needs setting up and nothing is fetched.

import packedLibrary from "packed:library";
import packedQuickJs from "packed:quickjs";
import createLibrary from "arche-library";
import { instantiate } from "../src/instantiate.ts";
import type { Runtime } from "../src/runtime.ts";
import { createScriptHost } from "../src/script/host.ts";
import type { NativeCompiler, ReadModel, Reply } from "./native.ts";
import type { BatchRequest } from "./request.ts";
import { unpack } from "./unpack.ts";

export interface NativeModel extends ReadModel {
  run(request: BatchRequest): Reply;
  test(request: BatchRequest): Reply;
  sweep(request: BatchRequest): Reply;
}

/** The engine, the compiler, and what wasm/library adds to them. */
export interface Library extends Runtime, NativeCompiler {
  CompiledModel: new () => NativeModel;
}

let shared: Promise<[WebAssembly.Module, ArrayBuffer]> | undefined;

/** Each has a memory of its own, which goes when nothing refers to it. */
export async function newLibrary(): Promise<Library> {
  shared ??= Promise.all([unpack(packedLibrary).then(WebAssembly.compile), unpack(packedQuickJs)]);
  const [compiled, quickJs] = await shared;
  const scriptHost = await createScriptHost(quickJs);
  return instantiate(createLibrary, compiled, { scriptHost }) as Promise<Library>;
}

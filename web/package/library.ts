// Instances of the WebAssembly module that has the engine and the compiler. Its bytes are inside this script, so that
// no bundler needs setting up and nothing is fetched.

import packedLibrary from "packed:library";
import packedQuickJs from "packed:quickjs";
import createLibrary from "arche-library";
import type { Runtime } from "../src/runtime.ts";
import { createScriptHost } from "../src/script/host.ts";
import type { Reader } from "./model-files.ts";
import type { BatchRequest, Request } from "./request.ts";

/** `report` is JSON. Without it, `refusal` says why. */
export interface Reply {
  report?: string;
  refusal?: string;
  program?: string;
  setup?: string;
}

export interface NativeModel {
  read(file: string, read: Reader): Reply;
  build(request: Request): Reply;
  run(request: BatchRequest): Reply;
  test(request: BatchRequest): Reply;
  sweep(request: BatchRequest): Reply;
}

/** What wasm/library adds to the engine. */
export interface Library extends Runtime {
  check(file: string, read: Reader): Reply;
  CompiledModel: new () => NativeModel;
}

function unpack(base64: string): Promise<ArrayBuffer> {
  const packed = atob(base64);
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < packed.length; index++) bytes[index] = packed.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

let shared: Promise<[WebAssembly.Module, ArrayBuffer]> | undefined;

/** Each has a memory of its own, which goes when nothing refers to it. */
export async function newLibrary(): Promise<Library> {
  shared ??= Promise.all([unpack(packedLibrary).then(WebAssembly.compile), unpack(packedQuickJs)]);
  const [compiled, quickJs] = await shared;
  const scriptHost = await createScriptHost(quickJs);
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, adopt: (instance: WebAssembly.Instance) => void): object =>
      WebAssembly.instantiate(compiled, imports).then(adopt).catch(reject);
    const options = { scriptHost, instantiateWasm, locateFile: (name: string) => name };
    createLibrary(options).then((library) => resolve(library as Library), reject);
  });
}

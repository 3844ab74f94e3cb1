// The package's WebAssembly modules are inside its scripts, as gzip in base 64.

import { bytesOf } from "./base64.ts";

export function unpack(base64: string): Promise<ArrayBuffer> {
  return new Response(new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

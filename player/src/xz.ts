// The WebAssembly modules that a page carries are packed as xz, which browsers cannot read by themselves.

import { XzReadableStream } from "xz-decompress";
import { packed } from "./page.ts";

export function unpackModule(text: string): Promise<ArrayBuffer> {
  return new Response(new XzReadableStream(packed(text))).arrayBuffer();
}

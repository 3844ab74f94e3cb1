// What the page's own scripts share: reading what the file carries, and saying when that fails.

import { decodeBase91 } from "./base91.mjs";

export function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`its element #${id} is missing`);
  return found;
}

export function carried(id: string): string {
  return element(id).textContent;
}

/** The bytes that a text holds in base 91. */
export function packed(text: string): ReadableStream<Uint8Array<ArrayBuffer>> {
  return new Response(decodeBase91(text)).body as ReadableStream<Uint8Array<ArrayBuffer>>;
}

/** What such a text holds as gzip. */
export function unpack(text: string): Response {
  return new Response(packed(text).pipeThrough(new DecompressionStream("gzip")));
}

export function showFailure(error: unknown): never {
  const message = document.createElement("p");
  message.className = "failure";
  message.textContent = `This page could not start: ${error instanceof Error ? error.message : error}`;
  document.body.replaceChildren(message);
  throw error;
}

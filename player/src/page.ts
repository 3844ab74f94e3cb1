// What the page's own scripts share: reading what the file carries, and saying when that fails.

export function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`its element #${id} is missing`);
  return found;
}

/** What an element holds compressed, in base64. */
export function unpack(id: string): Response {
  const packed = atob(element(id).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < packed.length; index++) bytes[index] = packed.charCodeAt(index);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")));
}

export function showFailure(error: unknown): never {
  const message = document.createElement("p");
  message.className = "failure";
  message.textContent = `This page could not start: ${error instanceof Error ? error.message : error}`;
  document.body.replaceChildren(message);
  throw error;
}

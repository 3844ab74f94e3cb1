// A link that carries a model in its fragment, which a browser sends to no server: `#v1.gzip.BASE64`. The store writes
// `#v1.json.BASE64`, which is not compressed: see tools/host/project.h.

import { base64Of, bytesOf } from "../../../../web/package/base64.ts";
import { MOST_CHARACTERS, readStored, type Stored } from "../project.ts";

const VERSION = "1";
/** Firefox takes no longer address. */
const LONGEST_FRAGMENT = 1_000_000;
/** JSON's escapes and a run's inputs come on top of the files. */
const MOST_BYTES = 2 * MOST_CHARACTERS;

const DAMAGED = "is damaged. It may have been cut short on its way; ask for it again, or for the files.";

function toBase64Url(bytes: Uint8Array): string {
  return base64Of(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** In either alphabet, and also after a mail program has escaped it. */
function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return bytesOf(decodeURIComponent(text).replaceAll("-", "+").replaceAll("_", "/"));
}

/** Throws when it would be too long. */
export async function writeFragment(stored: Stored): Promise<string> {
  const compressed = new Blob([JSON.stringify(stored)]).stream().pipeThrough(new CompressionStream("gzip"));
  const fragment = `v${VERSION}.gzip.${toBase64Url(new Uint8Array(await new Response(compressed).arrayBuffer()))}`;
  if (fragment.length > LONGEST_FRAGMENT)
    throw new Error("This model is too large for a link. Save its files, and send those.");
  return fragment;
}

/** Gives null as soon as it has grown too large, since a small link can unpack to gigabytes. */
async function unpacked(bytes: Uint8Array<ArrayBuffer>): Promise<Blob | null> {
  // In small pieces, because each is unpacked whole before any of it can be read.
  const PIECE = 4096;
  let at = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (at >= bytes.length) controller.close();
      else controller.enqueue(bytes.subarray(at, at + PIECE));
      at += PIECE;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0; size <= MOST_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(parts);
    parts.push(value);
    size += value.length;
  }
  reader.cancel().catch(() => undefined);
  return null;
}

/** Throws an Error whose message goes on from "This link". */
export async function readFragment(fragment: string): Promise<Stored> {
  if (fragment.length > LONGEST_FRAGMENT) throw new Error("is too large: a link has a million characters at most.");
  const [, version, encoding, data = ""] = /^v(\d{1,9})\.(?:(gzip|json)\.(.*))?/s.exec(fragment) ?? [];
  if (version !== undefined && version !== VERSION)
    throw new Error(`has format ${version}, which needs a newer playground than this one.`);
  let stored: unknown;
  try {
    const json = encoding === "gzip" ? await unpacked(fromBase64(data)) : new Blob([fromBase64(data)]);
    stored = json ? JSON.parse(await json.text()) : undefined;
  } catch {
    throw new Error(DAMAGED);
  }
  if (stored === undefined) throw new Error(`is too large: it unpacks to more than ${MOST_BYTES >> 20} MB.`);
  return readStored(stored);
}

/** The playground's own address, with no link in it. */
export function bareAddress(): string {
  return location.href.replace(/#.*/s, "");
}

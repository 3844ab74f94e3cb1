// Copies of a WebAssembly memory. Most of QuickJS's is zero, and is left out.

const WORDS_IN_BLOCK = 4096;

export interface Image {
  /** By the index of their first word. */
  blocks: Map<number, Int32Array>;
  bytes: number;
}

function isZero(words: Int32Array, first: number): boolean {
  for (let index = first; index < first + WORDS_IN_BLOCK; index++) {
    if (words[index] !== 0) return false;
  }
  return true;
}

export function saveImage(memory: WebAssembly.Memory): Image {
  const words = new Int32Array(memory.buffer);
  const blocks = new Map<number, Int32Array>();
  for (let first = 0; first < words.length; first += WORDS_IN_BLOCK) {
    if (!isZero(words, first)) blocks.set(first, words.slice(first, first + WORDS_IN_BLOCK));
  }
  return { blocks, bytes: blocks.size * WORDS_IN_BLOCK * Int32Array.BYTES_PER_ELEMENT };
}

export function loadImage(memory: WebAssembly.Memory, { blocks }: Image): void {
  const words = new Int32Array(memory.buffer).fill(0);
  for (const [first, block] of blocks) words.set(block, first);
}

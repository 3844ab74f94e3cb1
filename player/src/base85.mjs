// Bytes as text, five characters for four, in an alphabet that is inert inside a script element.

const FIRST = "(".charCodeAt(0);
const LESS_THAN = "<".charCodeAt(0);
/** Stands in for `<`. */
const TILDE = "~".charCodeAt(0);

/** @param {Uint8Array} bytes */
export function encodeBase85(bytes) {
  const codes = new Uint8Array(Math.ceil((bytes.length * 5) / 4));
  for (let group = 0; group * 4 < bytes.length; group++) {
    let value = 0;
    for (let at = 0; at < 4; at++) value = value * 256 + (bytes[group * 4 + at] ?? 0);
    for (let at = 4; at >= 0; at--, value = Math.floor(value / 85)) {
      const code = FIRST + (value % 85);
      codes[group * 5 + at] = code === LESS_THAN ? TILDE : code;
    }
  }
  return new TextDecoder().decode(codes);
}

/**
 * A page starts with this, before anything is optimised, so it keeps to typed arrays and 32-bit integers.
 * @param {string} text
 */
export function decodeBase85(text) {
  const groups = Math.ceil(text.length / 5);
  // The highest digit makes up for those that a short last group left off.
  const codes = new Uint8Array(groups * 5).fill(FIRST + 84, text.length);
  new TextEncoder().encodeInto(text, codes);
  const words = new DataView(new ArrayBuffer(groups * 4));
  for (let group = 0; group < groups; group++) words.setInt32(group * 4, wordAt(codes, group * 5));
  return new Uint8Array(words.buffer, 0, Math.floor((text.length * 4) / 5));
}

/**
 * @param {Uint8Array} codes
 * @param {number} first
 */
function wordAt(codes, first) {
  let word = 0;
  for (let at = first; at < first + 5; at++) {
    const code = codes[at] ?? FIRST;
    word = (Math.imul(word, 85) + (code === TILDE ? LESS_THAN : code) - FIRST) | 0;
  }
  return word;
}

// Bytes as text, two characters for 13 bits, in an alphabet that is inert inside a script element or a JSON string.

const BASE = 91;
/** From `#` to `}`, with stand-ins for `<` and the backslash. */
const DIGITS = Uint8Array.from({ length: BASE }, (_, digit) => ({ 25: 33, 57: 126 })[digit] ?? 35 + digit);

/** @param {Uint8Array} bytes */
export function encodeBase91(bytes) {
  // A last digit alone holds up to 6 bits, so the length of the text tells that of the bytes.
  const pairs = Math.floor((bytes.length * 8) / 13);
  const codes = new Uint8Array(2 * pairs + Math.ceil(((bytes.length * 8) % 13) / 6));
  for (let at = 0, next = 0, held = 0, count = 0; at < codes.length; at += 2, held >>= 13, count -= 13) {
    for (; count < 13; count += 8) held |= (bytes[next++] ?? 0) << count;
    codes[at] = DIGITS[(held & 8191) % BASE] ?? 0;
    codes[at + 1] = DIGITS[Math.floor((held & 8191) / BASE)] ?? 0;
  }
  return new TextDecoder().decode(codes);
}

/**
 * A page starts with this, before anything is optimised, so it keeps to typed arrays and 32-bit integers.
 * @param {string} text
 */
export function decodeBase91(text) {
  const values = new Uint8Array(128);
  for (let digit = 0; digit < BASE; digit++) values[DIGITS[digit] ?? 0] = digit;
  const codes = new TextEncoder().encode(text);
  const bytes = new Uint8Array(Math.floor((codes.length * 13) / 16));
  for (let at = 0, next = 0, held = 0, count = 0; at < codes.length; at += 2) {
    held |= ((values[codes[at] ?? 0] ?? 0) + BASE * (values[codes[at + 1] ?? 0] ?? 0)) << count;
    for (count += 13; count >= 8; count -= 8, held >>= 8) bytes[next++] = held;
  }
  return bytes;
}

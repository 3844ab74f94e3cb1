// The text in which the page carries its engine and its player.
import { expect, test } from "vitest";
import { decodeBase91, encodeBase91 } from "../../player/src/base91.mjs";

test("13 bits take two digits, the lower first", () => {
  // 0x1234 is 4660, or 19 + 51 × 91, and the three bits left over are 0.
  expect(encodeBase91(Uint8Array.of(0x34, 0x12))).toBe("6V#");
  expect(encodeBase91(new Uint8Array(13_000))).toHaveLength(16_000);
});

test("bytes of every value come back at every length, and never as markup or an escape", () => {
  for (let value = 0; value < 256; value++) {
    for (let length = 0; length < 30; length++) {
      const bytes = Uint8Array.from({ length }, (_, at) => (at % 3 === 2 ? 255 : value));
      const text = encodeBase91(bytes);
      expect([decodeBase91(text), /[<"\\]/.test(text)]).toEqual([bytes, false]);
    }
  }
});

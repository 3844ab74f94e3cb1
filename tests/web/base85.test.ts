// The text in which the page carries its engine and its player.
import { expect, test } from "vitest";
import { decodeBase85, encodeBase85 } from "../../player/src/base85.mjs";

test("it is Ascii85 in another alphabet", () => {
  // What Python's base64.a85encode gives for these bytes.
  const ascii85 = "9jqo^BlbD-BleB1DJ+*+F(f,q/-";
  const shifted = [...ascii85].map((digit) => String.fromCharCode(digit.charCodeAt(0) + 7)).join("");
  expect(encodeBase85(Buffer.from("Man is distinguished,"))).toBe(shifted.replaceAll("<", "~"));
});

test("bytes of every value come back at every length, and never as markup", () => {
  for (let value = 0; value < 256; value++) {
    for (let length = 0; length < 10; length++) {
      const bytes = Uint8Array.from({ length }, (_, at) => (at % 3 === 2 ? 255 : value));
      const text = encodeBase85(bytes);
      expect([decodeBase85(text), /[<&]/.test(text)]).toEqual([bytes, false]);
    }
  }
});

// Why a body is refused. The limits are counts, so that every build refuses the same bodies.

export const MOST_CHARACTERS = 4_000_000;
export const MOST_TOKENS = 200_000;
export const MOST_BRACKETS = 200;
export const MOST_DEPTH = 1000;

export class Refusal extends Error {
  /** `at` is a position in the text that was being read. */
  constructor(
    message: string,
    readonly at = 0,
  ) {
    super(message);
  }
}

/** engine/script/native/quickjs_translator.cpp says the same when its memory runs out. */
export function tooLarge(): Refusal {
  return new Refusal(`this body is too large: the limit is ${MOST_TOKENS} words and symbols; split it`);
}

/** It has no place, since the parser's stack may run out before the depth is known. */
export function tooDeep(): Refusal {
  return new Refusal(
    `this body nests too deeply: the limits are ${MOST_BRACKETS} brackets, and ${MOST_DEPTH} terms or \`else if\`s in a row; split it`,
  );
}

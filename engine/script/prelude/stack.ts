// The depth of recursion. QuickJS limits it by bytes of stack, which hold more calls in one build than in the other, so
// calls are counted too, to a limit that both have room for. translator/depth.ts makes a body's own functions count.
import { stop } from "./engine.ts";

declare const InternalError: ErrorConstructor;

export const MOST_LEVELS = 1000;

export const stack = { left: MOST_LEVELS };

const COUNTED = Symbol("counted");

/** The same error as QuickJS's own. */
export function tooDeep(): never {
  throw Object.defineProperty(new InternalError("stack overflow"), COUNTED, { value: true });
}

export function isOverflow(error: unknown): error is Error {
  return error instanceof InternalError && error.message === "stack overflow";
}

export function explainOverflow(error: Error): string {
  const limit = COUNTED in error ? `it passes ${MOST_LEVELS} levels` : "it has used up the stack";
  return `the recursion is too deep: ${limit}; give it a way to end, or use a loop`;
}

/** A body that went on from the end of the real stack would not do the same in every build. */
export function refuseUncountedOverflow(error: unknown): void {
  if (isOverflow(error) && !(COUNTED in error)) stop(explainOverflow(error));
}

import type { Diagnostic } from "./types.ts";

/** A model that is refused. The message is what `archec` would print. */
export class ModelError extends Error {
  override readonly name = "ModelError";

  constructor(readonly diagnostics: Diagnostic[]) {
    super(
      diagnostics
        .map(({ text }) => text)
        .join("")
        .trimEnd(),
    );
  }
}

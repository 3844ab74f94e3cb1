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

/** From a fault that starts with its place, as in `arm.xml:3: …`. */
export function mjcfError(fault: string): ModelError {
  const [, file = "", line = 1, column = 1, message = fault] = /^(.*?)(?::(\d+))?(?::(\d+))?: (.*)$/s.exec(fault) ?? [];
  const start = { line: Number(line), column: Number(column) };
  const text = `${fault.slice(0, -message.length)}error: ${message}\n`;
  return new ModelError([{ severity: "error", message, file, start, end: start, text }]);
}

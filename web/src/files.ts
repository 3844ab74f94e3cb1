// The file of inputs that a run saves.

import type { Input } from "./types.ts";

/** One input a line, so that it can be edited and compared. */
export function inputsFile(inputs: Input[]): string {
  const lines = inputs.map((input) => `\n  ${JSON.stringify(input)}`);
  return `{ "format": 1, "inputs": [${lines.join(",")}\n] }\n`;
}

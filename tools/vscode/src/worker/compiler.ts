// The compiler, on the files as the editor has them.

import { check, type Diagnostic, type LoadOptions, ModelError, open } from "arche-sim";
import type { Checked, Compiler, Source } from "../messages.ts";
import { hasTestPlan, importersOf, readFile } from "./files.ts";

function argumentsFor(source: Source): [text: string | Uint8Array, options: LoadOptions] {
  const { file, system } = source;
  return [readFile(source, file) ?? "", { file, system, readFile: (path) => readFile(source, path) }];
}

export async function openSource(source: Source, options?: LoadOptions): Promise<Simulator | Diagnostic[]> {
  const [text, found] = argumentsFor(source);
  try {
    return await open(text, { ...found, ...options });
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return error.diagnostics.filter(({ severity }) => severity === "error");
  }
}

export type Simulator = Awaited<ReturnType<typeof open>>;

async function checkAlone(source: Source): Promise<Checked> {
  return { root: source.file, ...(await check(...argumentsFor(source))) };
}

export const compiler: Compiler = {
  // All files of a model share one set of names, so a file that fails alone may be sound where it is imported.
  // A test plan's names can be checked only against a system.
  async check(source, neighbours) {
    const alone = await checkAlone(source);
    const lacksSystem = alone.systems.length === 0 && hasTestPlan(source);
    if (!lacksSystem && !alone.diagnostics.some(({ severity }) => severity === "error")) return alone;
    for (const file of importersOf(source, neighbours)) {
      const whole = await checkAlone({ ...source, file });
      if (whole.files.includes(source.file)) return whole;
    }
    return alone;
  },

  async describe(source) {
    const opened = await openSource(source);
    return Array.isArray(opened) ? { errors: opened } : { model: opened.engine.model };
  },
};

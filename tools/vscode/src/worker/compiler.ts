// The compiler, on the files as the editor has them.

import { check, type Diagnostic, type LoadOptions, ModelError, open } from "arche-sim";
import { type Content, readFile } from "../files.ts";
import type { Checked, Compiler, Source } from "../messages.ts";
import { hasTestPlan, importersOf, modelsWith } from "./imports.ts";

interface Listeners extends Pick<LoadOptions, "onDiagnostic"> {
  onRead?(path: string, content: Content): void;
}

function argumentsFor(source: Source, { onRead, onDiagnostic }: Listeners = {}): [string | Uint8Array, LoadOptions] {
  const { file, system, platform } = source;
  const read = (path: string): Content => {
    const content = readFile(source, path);
    onRead?.(path, content);
    return content;
  };
  return [read(file) ?? "", { file, system, platform, readFile: read, onDiagnostic }];
}

export async function openSource(source: Source, listeners?: Listeners): Promise<Simulator | Diagnostic[]> {
  try {
    return await open(...argumentsFor(source, listeners));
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

  modelsWith: async (source, neighbours) => modelsWith(source, neighbours),

  async describe(source) {
    const opened = await openSource(source);
    return Array.isArray(opened) ? { errors: opened } : { model: opened.engine.model };
  },
};

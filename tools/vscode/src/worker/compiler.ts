// The compiler, on the files as the editor has them.

import { createLanguageService, type Diagnostic, type LoadOptions, ModelError, open, type Workspace } from "arche-sim";
import { readFile } from "../../../../web/language/disk.ts";
import type { Content } from "../files.ts";
import type { Compiler, Source } from "../messages.ts";

interface Listeners extends Pick<LoadOptions, "onDiagnostic"> {
  onRead?(path: string, content: Content): void;
}

function argumentsFor(source: Source, { onRead, onDiagnostic }: Listeners = {}): [string | Uint8Array, LoadOptions] {
  const { file, system, platform } = source;
  const read = (path: string): Content => {
    const content = readFile(source.open, path);
    onRead?.(path, content);
    return content;
  };
  return [read(file) ?? "", { file, system, platform, mujoco: true, readFile: read, onDiagnostic }];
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

const service = createLanguageService();

function workspaceOf({ open }: Source, models: string[]): Workspace {
  return { models, read: (path) => readFile(open, path) };
}

export const compiler: Compiler = {
  check: (source, neighbours) => service.check(workspaceOf(source, neighbours), source.file),
  modelsWith: (source, neighbours) => service.modelsWith(workspaceOf(source, neighbours), source.file),
  outline: (source, neighbours) => service.outline(workspaceOf(source, neighbours), source.file),
  format: (source, neighbours) => service.format(workspaceOf(source, neighbours), source.file),
  complete: (source, neighbours, cursor) => service.complete(workspaceOf(source, neighbours), cursor),
  describeName: (source, neighbours, cursor) => service.describe(workspaceOf(source, neighbours), cursor),
  references: (source, neighbours, cursor) => service.references(workspaceOf(source, neighbours), cursor),
  prepareRename: (source, neighbours, cursor) => service.prepareRename(workspaceOf(source, neighbours), cursor),
  rename: (source, neighbours, cursor, newName) => service.rename(workspaceOf(source, neighbours), cursor, newName),
  libraryText: (name) => service.libraryText(name),

  async describe(source) {
    const opened = await openSource(source);
    return Array.isArray(opened) ? { errors: opened } : { model: opened.engine.model };
  },
};

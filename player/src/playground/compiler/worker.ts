// The worker's entry: the compiler and the language services, where no model can stall the page.

import createCompiler from "arche-compiler";
import readXmlInZip from "../../../../engine/fmi/script/index.ts";
import translate from "../../../../engine/script/translator/index.ts";
import { answerTo } from "../../../../web/language/remote.ts";
import { LanguageService } from "../../../../web/language/service.ts";
import type { Checked, Workspace } from "../../../../web/language/types.ts";
import { failedCheck, reportOf, TooDeep } from "../../../../web/package/compiler.ts";
import { ModelError } from "../../../../web/package/model-error.ts";
import { type Request, readRequest } from "../../../../web/package/request.ts";
import { instantiate } from "../../../../web/src/instantiate.ts";
import { unpackModule } from "../../xz.ts";
import { contentOf, isModelFile, type Project } from "../project.ts";
import type { Compiler } from "./protocol.ts";

let compiled: Promise<WebAssembly.Module>;
let mujoco = false;
const service = new LanguageService(async () =>
  instantiate(createCompiler, await compiled, { loadTranslator: () => translate, loadFmuReader: () => readXmlInZip }),
);

function workspaceOf({ main, files }: Project): Workspace {
  return {
    models: [...new Set([main, ...Object.keys(files).filter(isModelFile)])],
    read: (path) => (Object.hasOwn(files, path) ? contentOf(files[path] ?? "") : undefined),
  };
}

function requestOf({ system, platform }: Project): Request {
  return readRequest({ system: system || undefined, platform, mujoco });
}

const compiler: Compiler = {
  async start(packed, hasMujoco) {
    mujoco = hasMujoco;
    compiled = unpackModule(packed).then((bytes) => WebAssembly.compile(bytes));
    await compiled;
  },

  async check(project, shown) {
    const { main, files } = project;
    const workspace = workspaceOf(project);
    const whole = await service
      .use((analyses) => analyses.of(workspace, main).check())
      .catch((error) => ({ root: main, ...failedCheck(error, [main]) }));
    const isApart = Object.hasOwn(files, shown) && isModelFile(shown) && !whole.files.includes(shown);
    const all: Checked[] = isApart ? [whole, await service.check(workspace, shown)] : [whole];
    return all.map((checked) => ({
      ...checked,
      diagnostics: checked.diagnostics.filter(({ isOfPlatform }) => !(isOfPlatform && project.platform)),
    }));
  },

  build: (project) =>
    service.use((analyses) => {
      try {
        const analysis = analyses.of(workspaceOf(project), project.main);
        const { program, setup, needsScripts, needsWorld, sourceMap = [] } = analysis.build(requestOf(project));
        return { build: { program, setup, needsScripts, world: needsWorld ? analysis.world() : "" }, sourceMap };
      } catch (error) {
        if (!(error instanceof ModelError) || error instanceof TooDeep) throw error;
        return { problems: error.diagnostics };
      }
    }),

  page: (project, { seed, set = {}, inputs, end, plots = [] }, templates) =>
    service.use((analyses) => {
      const run = readRequest({ set, seed: seed === undefined ? undefined : BigInt(seed), duration: end });
      const { system, platform } = requestOf(project);
      const analysis = analyses.of(workspaceOf(project), project.main);
      const world = analysis.build(requestOf(project)).needsWorld ? analysis.world() : "";
      const request = { ...run, system, platform, mujoco, inputs: JSON.stringify(inputs ?? []), watch: plots.flat() };
      const reply = analysis.native.page({ ...request, world }, templates);
      reportOf(reply);
      return reply.page ?? "";
    }),

  complete: (project, cursor) => service.complete(workspaceOf(project), cursor),
  describe: (project, cursor) => service.describe(workspaceOf(project), cursor),
  references: (project, cursor) => service.references(workspaceOf(project), cursor),
  prepareRename: (project, cursor) => service.prepareRename(workspaceOf(project), cursor),
  rename: (project, cursor, newName) => service.rename(workspaceOf(project), cursor, newName),
  outline: (project, file) => service.outline(workspaceOf(project), file),
  format: (project, file) => service.format(workspaceOf(project), file),
  libraryText: (name) => service.libraryText(name),
};

addEventListener("message", async ({ data }) => postMessage(await answerTo(data, compiler)));

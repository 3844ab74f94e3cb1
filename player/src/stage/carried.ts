// The plain page's template, which a page that shows one model after another carries whole, and the engine inside it.

import createRuntime from "arche-runtime";
import type { Runtime } from "../../../web/src/index.ts";
import { instantiate } from "../../../web/src/instantiate.ts";
import { createScriptHost } from "../../../web/src/script/host.ts";
import { carried, unpack } from "../page.ts";
import { unpackModule } from "../xz.ts";

export const templates: { page: string; scriptHost: string } = JSON.parse(carried("arche-templates"));

/** Base 91 has no `<`. */
function textIn(html: string, id: string): string {
  const start = html.indexOf(">", html.indexOf(`id="${id}"`)) + 1;
  return html.slice(start, html.indexOf("<", start));
}

const engine = unpackModule(textIn(templates.page, "arche-engine")).then((bytes) => WebAssembly.compile(bytes));
let quickJs: Promise<ArrayBuffer> | undefined;

/** Each run has one of its own, so an `archeSim` that a script has kept still works after an edit. */
export async function newRuntime(needsScripts: boolean): Promise<Runtime> {
  if (!needsScripts) return instantiate(createRuntime, await engine);
  quickJs ??= unpack(textIn(templates.scriptHost, "arche-quickjs")).arrayBuffer();
  return instantiate(createRuntime, await engine, { scriptHost: await createScriptHost(await quickJs) });
}

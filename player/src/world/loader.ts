// The entry of mujoco.js, which a page holds or a site shares. All of it is the body of `window.archeMujoco`, so it costs
// nothing until that is called, and the playground can copy it into a page that it exports.

import type { LoadableWorld } from "../../../web/src/world.ts";
import { unpack } from "../page.ts";

/** The bundler puts these in, packed. */
declare const ARCHE_KIT: { wasm: string; code: string; styles: string };

/** It gives a world with those files in it, and what MuJoCo finds wrong with them. */
export type WorldMaker = (files: string) => Promise<{ world: LoadableWorld; fault: string }>;

declare global {
  interface Window {
    archeMujoco?(): Promise<WorldMaker>;
  }
}

export async function start(): Promise<WorldMaker> {
  const { wasm, code, styles } = ARCHE_KIT;
  const [compiled, script, rules] = await Promise.all([
    unpack(wasm).arrayBuffer().then(WebAssembly.compile),
    unpack(code).text(),
    unpack(styles).text(),
  ]);
  document.head.append(Object.assign(document.createElement("style"), { textContent: rules }));
  const kit: typeof import("./kit.ts") = new Function(`${script};return kit`)();
  return async (files) => {
    const world = await kit.newWorld(compiled);
    return { world, fault: world.load(files) };
  };
}

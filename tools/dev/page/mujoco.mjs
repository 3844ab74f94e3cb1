// mujoco.js: MuJoCo's WebAssembly build with its loader and the 3D view. See player/src/world/loader.ts.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { root } from "../setup/paths.mjs";
import { bundle, inertInElement, packQuickly } from "./packing.mjs";

export const mujocoWasm = fileURLToPath(import.meta.resolve("@mujoco/mujoco/mujoco.wasm"));

/**
 * MuJoCo's loader is handed its module compiled, and needs nothing of Node. So it is told that it is in a browser.
 * @type {import("esbuild").BuildOptions}
 */
export const withMujocoLoader = {
  alias: { module: join(root, "tools", "dev", "page", "no-module.mjs") },
  define: { "import.meta.url": '"file:///"', process: "undefined", window: "globalThis" },
};

/** @param {{ wasmFolder: string, outFolder: string }} folders */
export async function writeMujocoScript({ wasmFolder, outFolder }) {
  const script = /** @type {const} */ ({ format: "iife", globalName: "kit", banner: { js: '"use strict";' } });
  const kit = {
    wasm: packQuickly(readFileSync(mujocoWasm)),
    code: packQuickly(await bundle("world/kit.ts", { ...script, ...withMujocoLoader })),
    styles: packQuickly(await bundle("styles/world.css")),
  };
  const loader = await bundle("world/loader.ts", script);
  const notices = readFileSync(join(wasmFolder, "MUJOCO-NOTICES"), "utf8").replaceAll("*/", "* /");
  const body = `/*\n${notices}*/\nconst ARCHE_KIT=${JSON.stringify(kit)};${loader};return kit.start()`;
  writeFileSync(join(outFolder, "mujoco.js"), inertInElement("MuJoCo", `window.archeMujoco=function(){${body}}`));
}

// What the bundlers of the pages share: scripts and styles as one text each, packed, in a template.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";
import { encodeBase91 } from "../../../player/src/base91.mjs";
import { Failure } from "../setup/commands.mjs";
import { root } from "../setup/paths.mjs";

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
export async function bundle(entry, options = {}) {
  const { outputFiles } = await build({
    entryPoints: [join(root, "player", "src", entry)],
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome111", "firefox115", "safari16.4"],
    legalComments: "none",
    ...options,
    write: false,
  });
  return outputFiles[0]?.text.trim() ?? "";
}

/**
 * @param {string} name
 * @param {string} text
 */
export function inertInElement(name, text) {
  const found = /<\/(script|style)|<!--/i.exec(text);
  if (found) throw new Failure(`the page's ${name} hold "${found[0]}", which would break the page`);
  return text;
}

/**
 * As `unpack` in player/src/page.ts reads it. Even as text, this is about half the size. Zopfli's gzip is 5% smaller
 * than zlib's, which the page's budget needs.
 * @param {Buffer | string} content
 */
export async function pack(content) {
  return encodeBase91(await gzipAsync(Buffer.from(content), { numiterations: 15 }));
}

/**
 * The same, for what has bytes to spare, and would take Zopfli seconds.
 * @param {Buffer | string} content
 */
export function packQuickly(content) {
  return encodeBase91(gzipSync(content, { level: 9 }));
}

/**
 * As player/src/xz.ts reads it. xz makes a module a fifth smaller than gzip does, which more than pays for its
 * decoder. The decoder knows only the CRC32 check, and allocates the whole dictionary.
 * @param {string} python
 * @param {Buffer} wasm
 */
export function packModule(python, wasm) {
  const filters =
    "[{'id': lzma.FILTER_LZMA2, 'preset': 9 | lzma.PRESET_EXTREME, 'dict_size': 1 << 21, 'pb': 0, 'lc': 4}]";
  const compressed = `lzma.compress(sys.stdin.buffer.read(), check=lzma.CHECK_CRC32, filters=${filters})`;
  const code = `import lzma, sys; sys.stdout.buffer.write(${compressed})`;
  return encodeBase91(execFileSync(python, ["-c", code], { input: wasm }));
}

/**
 * Fills the markers that are the same for every model.
 * @param {string} folder
 * @param {string} name
 * @param {Record<string, string>} fillings
 */
export function writeTemplate(folder, name, fillings) {
  const template = readFileSync(new URL(`${name}.in`, import.meta.url), "utf8");
  const page = template.replace(/<!--(\w+)-->/g, (marker, key) => {
    const filling = fillings[key];
    return filling === undefined ? marker : inertInElement(key, filling);
  });
  writeFileSync(join(folder, name), page);
}

/**
 * A script that loads one of our WebAssembly modules.
 * @param {string} entry
 * @param {string} wasmFolder
 * @param {Record<string, string>} define
 */
export function bundleWithModule(entry, wasmFolder, define = {}) {
  return bundle(entry, {
    alias: {
      "arche-runtime": join(wasmFolder, "arche_runtime.mjs"),
      "arche-compiler": join(wasmFolder, "arche_compiler.mjs"),
    },
    // A module would run only after the browser had drawn the empty page.
    format: "iife",
    banner: { js: '"use strict";' },
    define: { "import.meta.url": "undefined", ...define },
    inject: [join(root, "tools", "dev", "page", "intl-stand-ins.mjs")],
    // Emscripten's loader imports this only under Node.
    external: ["module"],
  });
}

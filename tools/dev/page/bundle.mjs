// node tools/dev/page/bundle.mjs WASM_DIR OUT_DIR PYTHON
// Writes OUT_DIR/page.html: the page with everything in it but a model, whose markers archec fills.
// Also OUT_DIR/script_host.html, which archec adds for a model with TypeScript, and OUT_DIR/sweep.html.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";
import { encodeBase85 } from "../../../player/src/base85.mjs";
import { Failure, main } from "../setup/commands.mjs";
import { root } from "../setup/paths.mjs";

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(entry, options = {}) {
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
function inertInElement(name, text) {
  const found = /<\/(script|style)|<!--/i.exec(text);
  if (found) throw new Failure(`the page's ${name} hold "${found[0]}", which would break the page`);
  return text;
}

/**
 * As `unpack` in player/src/page.ts reads it. Even as text, this is about half the size. Zopfli's gzip is 5% smaller
 * than zlib's, which the page's budget needs.
 * @param {Buffer | string} content
 */
async function pack(content) {
  return encodeBase85(await gzipAsync(Buffer.from(content), { numiterations: 3 }));
}

/**
 * As player/src/main.ts reads it. xz makes the engine a fifth smaller than gzip does, which more than pays for its
 * decoder. The decoder knows only the CRC32 check, and allocates the whole dictionary.
 * @param {string} python
 * @param {Buffer} wasm
 */
function packEngine(python, wasm) {
  const filters = "[{'id': lzma.FILTER_LZMA2, 'preset': 9 | lzma.PRESET_EXTREME, 'dict_size': 1 << 21, 'pb': 0}]";
  const compressed = `lzma.compress(sys.stdin.buffer.read(), check=lzma.CHECK_CRC32, filters=${filters})`;
  const code = `import lzma, sys; sys.stdout.buffer.write(${compressed})`;
  return encodeBase85(execFileSync(python, ["-c", code], { input: wasm }));
}

async function scriptHost() {
  const wasm = readFileSync(fileURLToPath(import.meta.resolve("@jitl/quickjs-wasmfile-release-sync/wasm")));
  return [
    `<script type="text/plain" id="arche-quickjs">${await pack(wasm)}</script>`,
    `<script type="module">${inertInElement("script host", await bundle("script.ts"))}</script>`,
  ].join("\n");
}

/**
 * Fills the markers that are the same for every model.
 * @param {string} folder
 * @param {string} name
 * @param {Record<string, string>} fillings
 */
function writeTemplate(folder, name, fillings) {
  const template = readFileSync(new URL(`${name}.in`, import.meta.url), "utf8");
  const page = template.replace(/<!--(\w+)-->/g, (marker, key) => {
    const filling = fillings[key];
    return filling === undefined ? marker : inertInElement(key, filling);
  });
  writeFileSync(join(folder, name), page);
}

await main(async () => {
  const [wasmFolder, outFolder, python] = process.argv.slice(2).map((path) => resolve(path));
  if (!wasmFolder || !outFolder || !python)
    throw new Failure("usage: node tools/dev/page/bundle.mjs WASM_DIR OUT_DIR PYTHON");
  /** @type {Record<string, string>} */
  const fillings = {
    styles: await pack(await bundle("styles/index.css")),
    engine: packEngine(python, readFileSync(join(wasmFolder, "arche_runtime.wasm"))),
    player: await pack(
      await bundle("main.ts", {
        alias: { "arche-runtime": join(wasmFolder, "arche_runtime.mjs") },
        // A module would run only after the browser had drawn the empty page.
        format: "iife",
        banner: { js: '"use strict";' },
        define: { "import.meta.url": "undefined" },
        inject: [join(root, "tools", "dev", "page", "intl-stand-ins.mjs")],
        // Emscripten's loader imports this only under Node.
        external: ["module"],
      }),
    ),
    boot: await bundle("boot.ts"),
    notices: readFileSync(join(wasmFolder, "NOTICES"), "utf8"),
  };
  mkdirSync(outFolder, { recursive: true });
  writeTemplate(outFolder, "page.html", fillings);
  writeTemplate(outFolder, "sweep.html", {
    styles: await bundle("styles/sweep.css"),
    script: await bundle("sweep/main.tsx"),
  });
  writeFileSync(join(outFolder, "script_host.html"), await scriptHost());
});

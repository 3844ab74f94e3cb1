// node tools/dev/page/bundle.mjs WASM_DIR OUT_DIR PYTHON
// Writes OUT_DIR/page.html: the page with everything in it but a model, whose markers archec fills.
// Also OUT_DIR/script_host.html, which archec adds for a model with TypeScript, mujoco.js for one with a plant, and the
// templates of the sweep's page, the playground and `--serve`.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure, main } from "../setup/commands.mjs";
import { writeMujocoScript } from "./mujoco.mjs";
import { bundle, bundleWithModule, inertInElement, pack, packModule, writeTemplate } from "./packing.mjs";
import { writeEditedPages } from "./playground.mjs";

async function scriptHost() {
  const wasm = readFileSync(fileURLToPath(import.meta.resolve("@jitl/quickjs-wasmfile-release-sync/wasm")));
  return [
    `<script type="text/plain" id="arche-quickjs">${await pack(wasm)}</script>`,
    `<script type="module">${inertInElement("script host", await bundle("script.ts"))}</script>`,
  ].join("\n");
}

await main(async () => {
  const [wasmFolder, outFolder, python] = process.argv.slice(2).map((path) => resolve(path));
  if (!wasmFolder || !outFolder || !python)
    throw new Failure("usage: node tools/dev/page/bundle.mjs WASM_DIR OUT_DIR PYTHON");
  /** @type {Record<string, string>} */
  const fillings = {
    styles: await pack(await bundle("styles/index.css")),
    engine: packModule(python, readFileSync(join(wasmFolder, "arche_runtime.wasm"))),
    player: await pack(await bundleWithModule("main.ts", wasmFolder)),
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
  await writeMujocoScript({ wasmFolder, outFolder });
  await writeEditedPages({ wasmFolder, outFolder, python });
});

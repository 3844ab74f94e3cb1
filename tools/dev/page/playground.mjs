// The templates of the two pages whose model is edited while they show it: the playground, and that of `--serve`.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { needsFmuBuilt } from "../setup/modelica.mjs";
import { root } from "../setup/paths.mjs";
import { bundle, bundleWithModule, packModule, packQuickly, writeTemplate } from "./packing.mjs";

/** Each of examples/ as a project, with the first sentence of its opening comment. */
function examples() {
  const folder = join(root, "examples");
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() || entry.name.endsWith(".arche"))
    .filter((entry) => !needsFmuBuilt(join(folder, entry.name)))
    .map((entry) => {
      const path = join(folder, entry.name);
      const inside = entry.isDirectory() ? readdirSync(path, { recursive: true, encoding: "utf8" }) : ["main.arche"];
      const read = (/** @type {string} */ name) => readFileSync(entry.isDirectory() ? join(path, name) : path, "utf8");
      const files = Object.fromEntries(
        inside
          .filter((name) => /\.(arche|csv|xml)$/.test(name))
          .sort()
          .map((name) => [name, read(name)]),
      );
      const text = read("main.arche");
      const about = text
        .replace(/\n?\/\/ ?/g, " ")
        .replace(/[.:]\s.*/s, "")
        .trim();
      // An example's comment gives the command that it is meant for.
      const platform = /^\/\/ +archec (run|test) /m.test(text);
      return { name: basename(entry.name, ".arche"), about, main: "main.arche", system: "", platform, files };
    })
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * The player is arranged by the width of its window. In the playground it has only a side of that, so the same rules are
 * made to ask the side. Those of the whole page stay as they are.
 * @param {string} styles
 */
function forOneSide(styles) {
  return styles
    .replace(
      /@media ?(\([^{]*width[^{]*)\{(?!:root)/g,
      (_, query) => `@container stage ${query.replace(/ ?(and|or) ?\([^()]*height[^()]*\)/, "")}{`,
    )
    .replace(/(?<!\(100)(?<=\d)vw/g, "cqw");
}

/** @param {{ wasmFolder: string, outFolder: string, python: string }} folders */
export async function writeEditedPages({ wasmFolder, outFolder, python }) {
  const boot = await bundle("boot.ts");
  writeTemplate(outFolder, "served.html", {
    styles: packQuickly(await bundle("styles/served.css")),
    player: packQuickly(await bundleWithModule("served/main.tsx", wasmFolder)),
    boot,
  });
  writeTemplate(outFolder, "playground.html", {
    compiler: packModule(python, readFileSync(join(wasmFolder, "arche_compiler.wasm"))),
    worker: packQuickly(await bundleWithModule("playground/compiler/worker.ts", wasmFolder)),
    styles: packQuickly(forOneSide(await bundle("styles/index.css")) + (await bundle("styles/playground.css"))),
    player: packQuickly(
      await bundleWithModule("playground/main.tsx", wasmFolder, { ARCHE_EXAMPLES: JSON.stringify(examples()) }),
    ),
    boot,
    notices: readFileSync(join(wasmFolder, "PLAYGROUND-NOTICES"), "utf8"),
  });
}

// Lays the examples out as packages.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { needsFmuBuilt } from "../setup/modelica.mjs";
import { root } from "../setup/paths.mjs";

/**
 * Both `examples/NAME.arche` and `examples/NAME/main.arche` become the package `examples/NAME`. A lone file has no
 * `arche.json`, so its keywords are in `examples/keywords.json`.
 * @param {string} packages
 */
export function copyExamples(packages) {
  const examples = join(root, "examples");
  const keywords = JSON.parse(readFileSync(join(examples, "keywords.json"), "utf8"));
  for (const entry of readdirSync(examples, { withFileTypes: true })) {
    const source = join(examples, entry.name);
    const name = basename(entry.name, ".arche");
    const folder = join(packages, "examples", name);
    if (needsFmuBuilt(source)) continue;
    if (entry.isDirectory()) {
      cpSync(source, folder, { recursive: true });
    } else if (entry.name.endsWith(".arche")) {
      cpSync(source, join(folder, "main.arche"));
      writeFileSync(join(folder, "arche.json"), JSON.stringify({ keywords: keywords[name] }));
    }
  }
}

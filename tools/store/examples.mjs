// Lays the examples out as packages.
import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../setup/paths.mjs";

/**
 * Both `examples/NAME.arche` and `examples/NAME/main.arche` become the package `examples/NAME`.
 * @param {string} packages
 */
export function copyExamples(packages) {
  const examples = join(root, "examples");
  for (const entry of readdirSync(examples, { withFileTypes: true })) {
    const source = join(examples, entry.name);
    const folder = join(packages, "examples", basename(entry.name, ".arche"));
    if (entry.isDirectory()) cpSync(source, folder, { recursive: true });
    else if (entry.name.endsWith(".arche")) cpSync(source, join(folder, "main.arche"));
  }
}

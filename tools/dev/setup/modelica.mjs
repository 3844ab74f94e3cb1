// OpenModelica and FMPy, for the tests and the benchmarks.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { run } from "./commands.mjs";
import { environment } from "./environments.mjs";
import { condaClient, locate } from "./prerequisites.mjs";

/**
 * Gives what omc printed. It exits with status 0 even when it has built nothing.
 * @param {string} folder
 * @param {string} script
 */
export async function runOmc(folder, script) {
  // omc finds its C compiler only when its environment is active.
  const args = ["run", "--prefix", await environment("openmodelica"), "omc", script];
  return run(locate(condaClient), args, { cwd: folder, quiet: true });
}

export async function pythonWithFmpy() {
  return join(await environment("openmodelica"), "bin", "python3");
}

/**
 * Such an example cannot be loaded as it is checked out, so the store and the playground leave it out.
 * @param {string} folder
 */
export function needsFmuBuilt(folder) {
  return existsSync(join(folder, "build.mos"));
}

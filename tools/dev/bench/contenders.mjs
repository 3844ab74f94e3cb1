// The kinds of program that a workload compares, each run as a whole process.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { run } from "../setup/commands.mjs";
import { archecPath, buildFolder, root } from "../setup/paths.mjs";
import { compiler, locate, systemC } from "../setup/prerequisites.mjs";

/**
 * @typedef {import("./compare.mjs").Contender} Contender
 * @typedef {import("./compare.mjs").Result} Result
 * @typedef {Record<string, unknown>} FinalValues
 * @typedef {{ name: string, model: string, read: (final: FinalValues, milliseconds: number) => Result }} Workload
 */

/** @param {string} name */
export function peerPath(name) {
  return join(root, "tools", "dev", "bench", "peers", name);
}

/**
 * A path in build/bench, where models and compiled peers stay for profiling.
 * @param {string} name
 */
export function benchPath(name) {
  const folder = join(buildFolder, "bench");
  mkdirSync(folder, { recursive: true });
  return join(folder, name);
}

/** @param {string[]} lines */
export function system(lines) {
  return `system Bench {\n  ${lines.join("\n  ")}\n}\n`;
}

/**
 * Parts that each work once in a millisecond. They count nothing, but one period more or fewer would change their values.
 * @param {string} name
 * @param {string} component
 * @param {number} count
 * @param {(index: number) => string} typeOf Each part's component, with its params.
 * @param {string[]} variables What must agree, of each part.
 * @returns {Workload & { names: string[] }}
 */
export function periodicParts(name, component, count, typeOf, variables) {
  const indices = Array.from({ length: count }, (_, index) => index);
  const names = indices.flatMap((index) => variables.map((variable) => `c${index}.${variable}`));
  return {
    name,
    names,
    model: component + system(indices.map((index) => `part c${index}: ${typeOf(index)}`)),
    read: (final, milliseconds) => ({ work: count * milliseconds, values: names.map((each) => Number(final[each])) }),
  };
}

/**
 * @param {FinalValues} final
 * @param {string} variable
 * @returns {number} Its sum over all the parts that have it.
 */
export function total(final, variable) {
  const names = Object.keys(final).filter((name) => name.endsWith(`.${variable}`));
  return names.reduce((sum, name) => sum + Number(final[name]), 0);
}

/**
 * @param {string} name Of the model's file.
 * @param {string} model
 * @param {(final: FinalValues, milliseconds: number) => Result} read
 * @param {{ program?: string, command?: string, flags?: string[] }} [options] Another archec than the native one,
 *   another command than `sim`, and more flags.
 * @returns {Contender}
 */
export function archec(name, model, read, { program = archecPath, command = "sim", flags = [] } = {}) {
  return {
    name: "archec",
    async prepare() {
      const file = benchPath(`${name}.arche`);
      writeFileSync(file, model);
      return async (milliseconds) => {
        const args = [command, file, "--for", `${milliseconds}ms`, "--quiet", "--json", ...flags];
        const { output, seconds } = await timed(program, args);
        return { ...read(JSON.parse(output).final, milliseconds), seconds };
      };
    },
  };
}

/**
 * @param {string} name
 * @param {string} source A file in peers/.
 * @param {string[]} flags
 * @returns {Contender}
 */
export function cppPeer(name, source, flags = ["-std=c++20"]) {
  return {
    name,
    async prepare() {
      const program = benchPath(basename(source, ".cpp"));
      await run(locate(compiler), ["-O2", "-ffp-contract=off", peerPath(source), "-o", program, ...flags]);
      return peerRunner(program);
    },
  };
}

/**
 * @param {string} source A file in peers/.
 * @returns {Contender}
 */
export function systemCPeer(source) {
  // SystemC links only with the language standard that its library was built for.
  return { ...cppPeer("SystemC", source, ["-std=c++17", "-lsystemc"]), needs: systemC };
}

/**
 * @param {string} name
 * @param {string} script A file in peers/.
 * @returns {Contender}
 */
export function nodePeer(name, script) {
  return { name, prepare: async () => peerRunner(process.execPath, peerPath(script)) };
}

/**
 * A peer takes the milliseconds to simulate. Its last line holds the work done, then any values.
 * @param {string} program
 * @param {string[]} args
 * @returns {import("./compare.mjs").Runner}
 */
function peerRunner(program, ...args) {
  return async (milliseconds) => {
    const { output, seconds } = await timed(program, [...args, String(milliseconds)]);
    const lastLine = output.trim().split("\n").at(-1) ?? "";
    const [work = Number.NaN, ...values] = lastLine.split(" ").map(Number);
    return { work, values, seconds };
  };
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env] Variables to add.
 */
export async function timed(program, args, env) {
  const start = performance.now();
  const output = await run(program, args, { env, quiet: true });
  return { output, seconds: (performance.now() - start) / 1000 };
}

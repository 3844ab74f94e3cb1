// The order of a build. The page holds the engine as WebAssembly, and archec holds the page, so CMake runs in stages
// with the page's bundler between them. Each command asks for only the stages that it needs, in the same folders, so
// one command's work serves the next.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { CMakeBuild } from "./cmake.mjs";
import { announce, run } from "./commands.mjs";
import { environment, isInstalled } from "./environments.mjs";
import { withLock } from "./lock.mjs";
import { inArchec, inFmu, inMujoco, inPackage, inPage, inPlayground, notices } from "./notices.mjs";
import { installNpmPackages } from "./npm.mjs";
import { buildFolder, root } from "./paths.mjs";
import { compiler, condaClient, node, requireAll } from "./prerequisites.mjs";

/**
 * @typedef {object} BuildOptions
 * @property {boolean} [dev]
 * @property {boolean} [sanitize]
 * @property {boolean} [native-only]
 * @property {string[]} [target]
 */

const packageBundler = join(root, "tools", "dev", "package", "bundle.mjs");

/** All of the WebAssembly archec that can be compiled before the page exists. */
const beforeArchec = ["arche_cli", "arche_node_main"];

/** The flags of every command that builds, for `parseArgs`. */
export const buildFlags = /** @type {const} */ ({
  dev: { type: "boolean" },
  sanitize: { type: "boolean" },
  "native-only": { type: "boolean" },
});

/**
 * Checks the prerequisites, then installs the npm packages and conda environments that are missing.
 * @param {string[]} environments
 * @param {import("./prerequisites.mjs").Prerequisite[]} alsoNeeded
 */
export async function setUp(environments = ["build", "webots"], alsoNeeded = []) {
  requireAll([node, compiler, ...(environments.every(isInstalled) ? [] : [condaClient]), ...alsoNeeded]);
  await withLock(join(buildFolder, "npm.lock"), installNpmPackages);
  for (const name of environments) await environment(name);
}

/**
 * Two commands in one checkout take turns.
 * @template T
 * @param {() => Promise<T>} work
 */
function withBuildLock(work) {
  return withLock(join(buildFolder, "lock"), work);
}

/**
 * @param {BuildOptions} options
 * @returns {Promise<string>} The folder of the native programs.
 */
export async function build(options = {}) {
  const toolchain = await environment("build");
  const variant = options.sanitize ? "sanitize" : options.dev ? "dev" : "native";
  const native = new CMakeBuild(toolchain, variant);
  const programs = join(native.folder, "bin");
  await withBuildLock(async () => {
    const wasm = options["native-only"] ? undefined : new CMakeBuild(toolchain, "wasm", !options.dev);
    const embedded = await filesInArchec(toolchain, wasm);
    if (wasm && (options.target?.includes("all") ?? true)) await buildPackage(wasm, embedded);
    mirror(join(native.folder, "embedded"), embedded);
    announce(`Building build/${variant}`);
    await native.build(options.target);
    if (!options.sanitize) publish(programs);
  });
  return programs;
}

/** Builds the npm package alone, for which no C++ compiler but Emscripten's is needed. */
export async function buildOnlyPackage() {
  requireAll([node, ...(isInstalled("build") ? [] : [condaClient])]);
  await withLock(join(buildFolder, "npm.lock"), installNpmPackages);
  const toolchain = await environment("build");
  const wasm = new CMakeBuild(toolchain, "wasm");
  await withBuildLock(async () => buildPackage(wasm, await filesInArchec(toolchain, wasm)));
}

/**
 * The quickest way to a first page. The pages need the engine and the compiler as WebAssembly anyway, so an archec that runs under Node
 * adds only the command line, where a native one would compile the engine a second time.
 * @returns {Promise<string>} The script that Node runs as archec.
 */
export async function buildArchecForNode() {
  const toolchain = await environment("build");
  const wasm = new CMakeBuild(toolchain, "wasm");
  const folder = join(buildFolder, "start");
  await withBuildLock(async () => {
    mirror(join(wasm.folder, "embedded"), await filesInArchec(toolchain, wasm, beforeArchec));
    announce("Building build/start");
    await wasm.build(["archec"]);
    await run(process.execPath, [packageBundler, "--archec-only", wasm.folder, folder]);
  });
  return join(folder, "archec.js");
}

/**
 * @param {string} toolchain
 * @param {CMakeBuild | undefined} wasm Without it, there is no page.
 * @param {string[]} alongside Targets that a later stage needs. They keep the other cores busy while the runtime links.
 * @returns {Promise<Map<string, Buffer>>}
 */
async function filesInArchec(toolchain, wasm, alongside = []) {
  const page = wasm ? await buildPage(toolchain, wasm, alongside) : [];
  return new Map([
    ["NOTICES", Buffer.from(notices(toolchain, inArchec))],
    ["FMU-NOTICES", Buffer.from(notices(toolchain, inFmu))],
    ...page,
  ]);
}

/**
 * @param {CMakeBuild} wasm
 * @param {Map<string, Buffer>} embedded
 */
async function buildPackage(wasm, embedded) {
  announce("Building build/package");
  mirror(join(wasm.folder, "embedded"), embedded);
  await wasm.build(["arche_library", "archec"]);
  await run(process.execPath, [packageBundler, wasm.folder, join(buildFolder, "package")]);
}

/**
 * @param {string} toolchain
 * @param {CMakeBuild} wasm
 * @param {string[]} alongside
 * @returns {Promise<[string, Buffer][]>} The files that the bundler wrote.
 */
async function buildPage(toolchain, wasm, alongside) {
  announce("Building build/wasm");
  await wasm.build(["arche_runtime", "arche_compiler", ...alongside]);

  const modules = join(wasm.folder, "bin");
  const page = join(buildFolder, "page");
  rmSync(page, { recursive: true, force: true });
  mkdirSync(page);
  mkdirSync(modules, { recursive: true });
  writeFileSync(join(modules, "NOTICES"), notices(toolchain, inPage));
  writeFileSync(join(modules, "PLAYGROUND-NOTICES"), notices(toolchain, inPlayground));
  writeFileSync(join(modules, "MUJOCO-NOTICES"), notices(toolchain, inMujoco));
  writeFileSync(join(modules, "PACKAGE-NOTICES"), notices(toolchain, inPackage));
  announce("Bundling build/page");
  await run(process.execPath, [
    join(root, "tools", "dev", "page", "bundle.mjs"),
    modules,
    page,
    join(toolchain, "bin", "python3"),
  ]);
  return readdirSync(page).map((name) => [name, readFileSync(join(page, name))]);
}

/**
 * Makes a folder hold just these files. One that is already right keeps its date, so nothing is rebuilt for it.
 * @param {string} folder
 * @param {Map<string, Buffer>} files
 */
function mirror(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) {
    if (!files.has(name)) rmSync(join(folder, name));
  }
  for (const [name, content] of files) {
    const path = join(folder, name);
    if (!existsSync(path) || !readFileSync(path).equals(content)) writeFileSync(path, content);
  }
}

/**
 * Copies the programs to build/bin. Renaming replaces a program whole, even while it runs.
 * @param {string} programs
 */
function publish(programs) {
  if (!existsSync(programs)) return;
  const destination = join(buildFolder, "bin");
  mkdirSync(destination, { recursive: true });
  for (const name of readdirSync(programs)) {
    copyFileSync(join(programs, name), join(destination, `${name}.tmp`));
    renameSync(join(destination, `${name}.tmp`), join(destination, name));
  }
}

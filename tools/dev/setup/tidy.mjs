// clang-tidy over many files, on every core.
import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { CMakeBuild } from "./cmake.mjs";
import { announce, attempt, inParallel } from "./commands.mjs";
import { emscriptenFolder, environment } from "./environments.mjs";
import { withLock } from "./lock.mjs";
import { root } from "./paths.mjs";
import { describeMissing, systemC } from "./prerequisites.mjs";

/**
 * @param {string} clangTidy
 * @param {string[]} files
 * @param {boolean} joined Whether to check a folder's sources together, as the build compiles them, which is quicker.
 * @returns {Promise<boolean>} Whether all are clean.
 */
export async function tidy(clangTidy, files, joined) {
  const toolchain = await environment("build");
  const database = new CMakeBuild(toolchain, joined ? "lint" : "dev", joined);
  await withLock(`${database.folder}.lock`, () => database.listSources());

  const checkable = withoutUncheckable(files);
  /** @type {Set<string>} */
  const reported = new Set();
  const passes = await inParallel(joined ? joinSources(checkable, database.folder) : checkable, async (file) => {
    const flags = /(^|\/)wasm\//.test(file) ? wasmFlags(toolchain, database.folder) : nativeFlags(database.folder);
    const { ok, ending, stdout, stderr } = await attempt(clangTidy, ["--quiet", file, ...flags], { quiet: true });
    if (!ok) reportNew(stdout || `${file}: clang-tidy ${ending}\n${stderr}`, reported);
    return ok;
  });
  return passes.every(Boolean);
}

/**
 * CMake's joined sources, then the files that are in none of them.
 * @param {string[]} files
 * @param {string} buildFolder
 */
function joinSources(files, buildFolder) {
  /** @type {{ file: string }[]} */
  const commands = JSON.parse(readFileSync(join(buildFolder, "compile_commands.json"), "utf8"));
  const alone = new Set(files);
  /** @param {string} unit */
  const takeSources = (unit) =>
    [...readFileSync(unit, "utf8").matchAll(/^#include "(.+)"/gm)].filter(([, path = ""]) =>
      [root, dirname(unit)].some((from) => alone.delete(relative(root, resolve(from, path)))),
    );
  const units = commands.map(({ file }) => file).filter((file) => /\/Unity\/[^/]+$/.test(file));
  return [...units.filter((unit) => takeSources(unit).length > 0), ...alone];
}

/**
 * Every file that includes a header repeats that header's findings.
 * @param {string} output
 * @param {Set<string>} reported
 */
function reportNew(output, reported) {
  for (const finding of output.split(/^(?=.+:\d+:\d+: (?:error|warning): )/m)) {
    if (!reported.has(finding)) process.stdout.write(finding);
    reported.add(finding);
  }
}

/** @param {string[]} files */
function withoutUncheckable(files) {
  const needSystemC = files.filter((file) => file.endsWith("_systemc.cpp"));
  if (needSystemC.length === 0 || systemC.find()) return [...files];
  announce(`Skipping ${needSystemC.join(", ")}: ${describeMissing(systemC.name, systemC.install())}`);
  return files.filter((file) => !needSystemC.includes(file));
}

/**
 * A file that CMake does not build borrows a neighbour's flags, which need not name the root.
 * @param {string} buildFolder
 */
function nativeFlags(buildFolder) {
  return ["-p", buildFolder, ...["-w", `-I${root}`].map((flag) => `--extra-arg=${flag}`)];
}

/**
 * What em++ would pass to clang.
 * @param {string} toolchain
 * @param {string} buildFolder
 */
function wasmFlags(toolchain, buildFolder) {
  const sysroot = join(emscriptenFolder(toolchain), "cache", "sysroot");
  const includes = [join(sysroot, "include/c++/v1"), join(sysroot, "include/compat"), join(buildFolder, "third_party")];
  return [
    ...["--", "-xc++", "-std=c++20", "-w", "--target=wasm32-unknown-emscripten", "-fwasm-exceptions"],
    ...[`--sysroot=${sysroot}`, `-I${root}`, ...includes.map((folder) => `-isystem${folder}`)],
  ];
}

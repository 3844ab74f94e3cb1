// clang-tidy over many files, on every core.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { CMakeBuild } from "./cmake.mjs";
import { announce, attempt } from "./commands.mjs";
import { emscriptenFolder, environment } from "./environments.mjs";
import { root } from "./paths.mjs";
import { withBuildLock } from "./pipeline.mjs";
import { describeMissing, systemC } from "./prerequisites.mjs";

/**
 * @param {string} clangTidy
 * @param {string[]} files
 * @returns {Promise<boolean>} Whether all are clean.
 */
export async function tidy(clangTidy, files) {
  const toolchain = await environment("build");
  const database = new CMakeBuild(toolchain, "dev");
  await withBuildLock(() => database.listSources());

  const queue = withoutUncheckable(files);
  /** @type {Set<string>} */
  const reported = new Set();
  let clean = true;
  async function work() {
    for (let file = queue.shift(); file; file = queue.shift()) {
      const flags = file.startsWith("wasm/") ? wasmFlags(toolchain, database.folder) : nativeFlags(database.folder);
      const { ok, ending, stdout, stderr } = await attempt(clangTidy, ["--quiet", file, ...flags], { quiet: true });
      if (ok) continue;
      clean = false;
      reportNew(stdout || `${file}: clang-tidy ${ending}\n${stderr}`, reported);
    }
  }
  const jobs = Math.max(1, Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism());
  await Promise.all(Array.from({ length: jobs }, work));
  return clean;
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

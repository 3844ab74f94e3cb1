// One CMake build folder under build/, driven with the toolchain's own CMake, Ninja and ccache.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./commands.mjs";
import { emscriptenFolder, environment } from "./environments.mjs";
import { buildFolder, cacheFolder, root } from "./paths.mjs";
import { compiler, locate } from "./prerequisites.mjs";

/** @typedef {"native" | "dev" | "sanitize" | "fuzz" | "lint" | "wasm"} Variant */

export class CMakeBuild {
  /**
   * @param {string} toolchain
   * @param {Variant} variant
   * @param {boolean} optimised
   */
  constructor(toolchain, variant, optimised = variant === "native" || variant === "wasm") {
    this.folder = join(buildFolder, variant);
    this.isNative = variant !== "wasm";
    this.cmake = join(toolchain, "bin", "cmake");
    /** @type {Record<string, string | boolean>} */
    this.settings = {
      ARCHE_TOOLCHAIN: toolchain,
      ARCHE_SANITIZE: variant === "sanitize" || variant === "fuzz",
      ARCHE_FUZZ: variant === "fuzz",
      ARCHE_WERROR: Boolean(process.env.CI),
      CMAKE_BUILD_TYPE: optimised ? "Release" : "Dev",
      CMAKE_MAKE_PROGRAM: join(toolchain, "bin", "ninja"),
      CMAKE_C_COMPILER_LAUNCHER: compilerLauncher(toolchain),
      CMAKE_CXX_COMPILER_LAUNCHER: compilerLauncher(toolchain),
      ...(variant === "wasm"
        ? { CMAKE_TOOLCHAIN_FILE: join(emscriptenFolder(toolchain), "cmake/Modules/Platform/Emscripten.cmake") }
        : { CMAKE_CXX_COMPILER: locate(compiler) }),
    };
    // The toolchain stays off PATH, where its clang, node and python3 would hide the user's.
    this.env = { EMSDK_PYTHON: join(toolchain, "bin", "python3"), ...(variant === "wasm" ? withoutNativeFlags : {}) };
  }

  /** Starts afresh when a setting has changed, as CMake cannot change compilers in place. */
  async configure() {
    const args = ["-S", root, "-B", this.folder, "-G", "Ninja"];
    args.push(...Object.entries(this.settings).map(([name, value]) => `-D${name}=${value}`));
    if (this.isNative) args.push(`-DARCHE_BUS_LIBRARIES=${await environment("webots")}`);
    const record = join(this.folder, "arguments.txt");
    if (existsSync(record) && readFileSync(record, "utf8") === args.join("\n")) return;
    rmSync(record, { force: true });
    await run(this.cmake, ["--fresh", ...args], { env: this.env, quiet: true });
    writeFileSync(record, args.join("\n"));
  }

  /** Brings compile_commands.json up to date with the files on disk, compiling nothing. */
  async listSources() {
    await this.configure();
    await run(this.cmake, [this.folder], { env: this.env, quiet: true });
  }

  /** @param {string[]} targets None means every program but the tests. */
  async build(targets = []) {
    await this.configure();
    const selection = targets.flatMap((target) => ["--target", target]);
    // In CI, one run shows every file that does not compile.
    const keepGoing = process.env.CI ? ["--", "-k", "0"] : [];
    await run(this.cmake, ["--build", this.folder, ...selection, ...keepGoing], { env: this.env });
  }
}

/** Flags that the user's shell sets, such as -march=native, are meant for the native compiler. */
const withoutNativeFlags = {
  CC: undefined,
  CXX: undefined,
  CFLAGS: undefined,
  CXXFLAGS: undefined,
  LDFLAGS: undefined,
};

/**
 * ccache hashes paths relative to the checkout, so that checkouts share their objects.
 * @param {string} toolchain
 */
function compilerLauncher(toolchain) {
  const settings = [`cache_dir=${join(cacheFolder(), "ccache")}`, `base_dir=${root}`, "hash_dir=false"];
  return [join(toolchain, "bin", "ccache"), ...settings].join(";");
}

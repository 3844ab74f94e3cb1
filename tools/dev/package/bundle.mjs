// node tools/dev/package/bundle.mjs [--archec-only] WASM_BUILD_DIR OUT_DIR
// Writes the files of the npm package: index.js with its types, archec.js with what it runs, mujoco.js for both,
// the language server and the notices. `npm start` asks for archec.js alone.
import { chmodSync, copyFileSync, cpSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { mujocoWasm, withMujocoLoader } from "../page/mujoco.mjs";
import { Failure, main, run } from "../setup/commands.mjs";
import { npmProgram } from "../setup/npm.mjs";
import { root } from "../setup/paths.mjs";

const sources = join(root, "web", "package");
const quickJs = fileURLToPath(import.meta.resolve("@jitl/quickjs-wasmfile-release-sync/wasm"));

/** @type {import("esbuild").BuildOptions} */
const common = { absWorkingDir: root, bundle: true, format: "esm", target: "es2022", legalComments: "none" };

/**
 * @param {Record<string, string>} files By the name after `packed:`.
 * @returns {import("esbuild").Plugin}
 */
function packed(files) {
  return {
    name: "packed",
    setup(plugin) {
      plugin.onResolve({ filter: /^packed:/ }, ({ path }) => ({ path: path.split(":")[1], namespace: "packed" }));
      plugin.onLoad({ filter: /./, namespace: "packed" }, ({ path }) => ({
        contents: gzipSync(readFileSync(files[path] ?? path)),
        loader: "base64",
      }));
    },
  };
}

/**
 * Leaves the import of MuJoCo as one, so that only a model which runs in it pays for it.
 * @type {import("esbuild").Plugin}
 */
const mujocoApart = {
  name: "mujoco-apart",
  setup: (plugin) => plugin.onResolve({ filter: /\/mujoco\.ts$/ }, () => ({ path: "./mujoco.js", external: true })),
};

/** @param {string} out */
async function bundleMujoco(out) {
  await build({
    ...common,
    ...withMujocoLoader,
    entryPoints: [join(sources, "mujoco.ts")],
    outdir: out,
    plugins: [packed({ mujoco: mujocoWasm })],
  });
}

/**
 * @param {string} modules
 * @param {string} out
 */
async function bundleLibrary(modules, out) {
  await build({
    ...common,
    entryPoints: [join(sources, "index.ts")],
    outfile: join(out, "index.js"),
    alias: { "arche-library": join(modules, "arche_library.mjs") },
    // The loaders would look for their .wasm beside themselves, and so would a user's bundler.
    define: { "import.meta.url": '"file:///"' },
    plugins: [packed({ library: join(modules, "arche_library.wasm"), quickjs: quickJs }), mujocoApart],
  });
  await run(npmProgram("tsc"), ["--project", join(sources, "tsconfig.json"), "--outDir", join(out, "types")]);
}

/**
 * @param {string} modules
 * @param {string} out
 */
async function bundleArchec(modules, out) {
  await build({
    ...common,
    platform: "node",
    entryPoints: { archec: join(sources, "archec/main.ts"), "archec-worker": join(sources, "archec/worker.ts") },
    outdir: out,
    alias: { "arche-archec": join(modules, "archec.mjs") },
    banner: { js: "#!/usr/bin/env node" },
    plugins: [mujocoApart],
  });
  chmodSync(join(out, "archec.js"), 0o755);
  copyFileSync(join(modules, "archec.wasm"), join(out, "archec.wasm"));
  copyFileSync(quickJs, join(out, "quickjs.wasm"));
}

/** @param {string} out */
async function bundleLanguageServer(out) {
  const outfile = join(out, "language-server.js");
  await build({
    ...common,
    platform: "node",
    entryPoints: [join(sources, "language-server/main.ts")],
    outfile,
    alias: { "arche-sim": "./index.js" },
    external: ["./index.js"],
    // The protocol's library is CommonJS, and requires Node's own modules.
    banner: {
      js: '#!/usr/bin/env node\nimport { createRequire } from "node:module";\nconst require = createRequire(import.meta.url);',
    },
  });
  chmodSync(outfile, 0o755);
  cpSync(join(root, "engine", "std"), join(out, "std"), {
    recursive: true,
    filter: (path) => !/\.(cpp|h)$/.test(path),
  });
}

await main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { "archec-only": { type: "boolean" } },
  });
  const [wasmBuild, out] = positionals.map((path) => resolve(path));
  if (!wasmBuild || !out)
    throw new Failure("usage: node tools/dev/package/bundle.mjs [--archec-only] WASM_BUILD_DIR OUT_DIR");
  const draft = `${out}.tmp`;
  rmSync(draft, { recursive: true, force: true });
  if (!values["archec-only"]) {
    await bundleLibrary(join(wasmBuild, "bin"), draft);
    await bundleLanguageServer(draft);
  }
  await bundleMujoco(draft);
  await bundleArchec(join(wasmBuild, "bin"), draft);
  copyFileSync(join(wasmBuild, "bin", "PACKAGE-NOTICES"), join(draft, "NOTICES"));
  rmSync(out, { recursive: true, force: true });
  renameSync(draft, out);
});

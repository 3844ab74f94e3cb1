// The licences of the third-party code inside archec and the page, read from the installed packages.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "./commands.mjs";
import { installedVersion } from "./environments.mjs";
import { lockedPackages } from "./npm.mjs";
import { root } from "./paths.mjs";

const condaPackages = ["cli11", "emscripten", "fmt", "nlohmann_json", "quickjs"];

/** What these depend on is listed too. */
const npmPackages = [
  "@dagrejs/dagre",
  "@jitl/quickjs-wasmfile-release-sync",
  "preact",
  "quickjs-emscripten-core",
  "sucrase",
  "uplot",
];

/** Libraries that come inside Emscripten, by folder under its system/lib. */
const emscriptenLibraries = ["libc/musl", "libcxx", "libcxxabi", "libunwind", "compiler-rt"];

/** @typedef {{ title: string, text: string }} Notice */

/** @param {string} toolchain */
export function emscriptenFolder(toolchain) {
  return join(toolchain, "lib", `emscripten-${installedVersion(toolchain, "emscripten")}`);
}

/**
 * @param {string} title
 * @param {string} folder
 * @returns {Notice}
 */
function readNotice(title, folder) {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|copyright|notice)/i.test(file));
  if (files.length === 0) throw new Failure(`${title} is embedded, but ${folder} holds no licence file`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").trim());
  return { title, text: texts.join("\n\n").replaceAll("\r\n", "\n") };
}

function npmNotices() {
  const locked = lockedPackages();
  const folders = new Set(npmPackages.map((name) => `node_modules/${name}`));
  for (const folder of folders) {
    for (const name of Object.keys(locked[folder]?.dependencies ?? {})) {
      const nested = `${folder}/node_modules/${name}`;
      folders.add(nested in locked ? nested : `node_modules/${name}`);
    }
  }
  return [...folders].sort().map((folder) => {
    const name = folder.split("node_modules/").at(-1);
    return readNotice(`${name} ${locked[folder]?.version}`, join(root, folder));
  });
}

/** @param {string} toolchain */
export function notices(toolchain) {
  const libraries = join(emscriptenFolder(toolchain), "system", "lib");
  const all = [
    ...condaPackages.map((name) =>
      readNotice(`${name} ${installedVersion(toolchain, name)}`, join(toolchain, "licences", name)),
    ),
    ...emscriptenLibraries.map((name) => readNotice(`${name}, from Emscripten`, join(libraries, name))),
    ...npmNotices(),
  ];
  const rule = "=".repeat(79);
  const sections = all.map(({ title, text }) => `${rule}\n${title}\n${rule}\n\n${text}\n`);
  return ["archec and the pages that it writes contain third-party software, under these terms.\n", ...sections].join(
    "\n",
  );
}

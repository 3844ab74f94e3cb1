// The licences of the third-party code inside archec and the page, read from the installed packages.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "./commands.mjs";
import { emscriptenFolder, installedVersion } from "./environments.mjs";
import { lockedPackages } from "./npm.mjs";
import { root } from "./paths.mjs";

/**
 * @typedef {object} Contents
 * @property {string[]} conda
 * @property {string[]} npm What these depend on is listed too.
 * @property {string[]} emscripten Libraries that come inside Emscripten, by folder under its system/lib.
 */

/** @type {Contents} */
export const inPage = {
  conda: ["emscripten", "fmt", "nlohmann_json", "utfcpp"],
  npm: ["@jitl/quickjs-wasmfile-release-sync", "preact", "uplot", "xz-decompress"],
  emscripten: ["libc/musl"],
};

/**
 * Beside those of the page, which it carries whole.
 * @type {Contents}
 */
export const inPlayground = {
  conda: [],
  npm: [
    ...["autocomplete", "commands", "language", "legacy-modes", "lint", "search"].map((name) => `@codemirror/${name}`),
    "@rgrove/parse-xml",
    "acorn",
    "fflate",
    "sucrase",
  ],
  emscripten: [],
};

/**
 * Beside those of the page, for one that shows a plant.
 * @type {Contents}
 */
export const inMujoco = { conda: [], npm: ["@mujoco/mujoco", "three"], emscripten: [] };

/** @type {Contents} */
export const inFmu = {
  conda: ["fmilib", "fmt", "nlohmann_json", "quickjs", "utfcpp", "xbyak"],
  npm: ["acorn", "sucrase"],
  emscripten: ["libc/musl"],
};

const forFmus = ["bzip2", "expat", "fmilib", "libarchive", "liblzma-static", "openssl", "zlib", "zstd"];

/**
 * LLVM's libraries are in the page too, but their licence lets compiled code go without its 60 KB of text.
 * @type {Contents}
 */
export const inArchec = {
  conda: [...inPage.conda, "cli11", "cpp-httplib", "quickjs", "xbyak", ...forFmus],
  npm: [...inPage.npm, ...inPlayground.npm, ...inMujoco.npm],
  emscripten: [...inPage.emscripten, "compiler-rt", "libcxx", "libcxxabi", "libunwind"],
};

/** @type {Contents} */
export const inPackage = {
  ...inArchec,
  npm: [...inArchec.npm, "vscode-languageserver", "vscode-languageserver-textdocument"],
};

/** @typedef {{ title: string, text: string }} Notice */

/**
 * These come with no licence file. Their holders and terms are in the comments that open a source file.
 * @type {Record<string, string>}
 */
const LICENSED_IN_SOURCE = { utfcpp: "include/utf8.h", "xz-decompress": "dist/package/xz-decompress.js" };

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

/**
 * @param {string} title
 * @param {string} file
 * @returns {Notice}
 */
function readOpeningComments(title, file) {
  const terms = /^(?:\/\/ (.*\n)\s*)?\/\*!?(\n[\s\S]+?)\*\//.exec(readFileSync(file, "utf8"));
  if (!terms) throw new Failure(`${title} is embedded, but ${file} does not open with its licence`);
  const [, heading = "", block = ""] = terms;
  return { title, text: `${heading}${block.replaceAll(/^ \* /gm, "")}`.trim() };
}

/**
 * Its package names the Apache licence and holds no copy, so the text is that which comes with TypeScript.
 * @param {string} title
 * @returns {Notice}
 */
function mujocoNotice(title) {
  const holders = [
    "Copyright DeepMind Technologies Limited. Its build holds libccd, LodePNG, MarchingCubeCpp, miniz, Qhull, TinyXML-2",
    "and tinyobjloader, whose terms are with its source: https://github.com/google-deepmind/mujoco",
  ];
  const terms = readFileSync(join(root, "node_modules", "typescript", "LICENSE"), "utf8").replaceAll("\r\n", "\n");
  return { title, text: `${holders.join("\n")}\n\n${terms.trim()}` };
}

/**
 * @param {string} name
 * @param {string | undefined} version
 * @param {string} installed Where the package's files are.
 * @param {string} licences
 */
function packageNotice(name, version, installed, licences = installed) {
  const title = `${name} ${version}`;
  if (name === "@mujoco/mujoco") return mujocoNotice(title);
  const source = LICENSED_IN_SOURCE[name];
  return source ? readOpeningComments(title, join(installed, source)) : readNotice(title, licences);
}

/** @param {string[]} names */
function npmNotices(names) {
  const locked = lockedPackages();
  const folders = new Set(names.map((name) => `node_modules/${name}`));
  for (const folder of folders) {
    for (const name of Object.keys(locked[folder]?.dependencies ?? {})) {
      const nested = `${folder}/node_modules/${name}`;
      folders.add(nested in locked ? nested : `node_modules/${name}`);
    }
  }
  return [...folders].sort().map((folder) => {
    const name = folder.split("node_modules/").at(-1) ?? folder;
    return packageNotice(name, locked[folder]?.version, join(root, folder));
  });
}

/**
 * @param {string} toolchain
 * @param {Contents} contents
 */
export function notices(toolchain, { conda, npm, emscripten }) {
  const libraries = join(emscriptenFolder(toolchain), "system", "lib");
  const all = [
    ...conda.map((name) =>
      packageNotice(name, installedVersion(toolchain, name), toolchain, join(toolchain, "licences", name)),
    ),
    ...emscripten.map((name) => readNotice(`${name}, from Emscripten`, join(libraries, name))),
    ...npmNotices(npm),
  ];
  const rule = "=".repeat(79);
  const sections = all.map(({ title, text }) => `${rule}\n${title}\n${rule}\n\n${text}\n`);
  return ["arche-sim contains third-party software, under these terms.\n", ...sections].join("\n");
}

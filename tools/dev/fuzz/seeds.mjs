// What each fuzz target starts from, beside its own sample.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../setup/paths.mjs";

export const targets = [
  "model",
  "action",
  "python",
  "compiled",
  "editing",
  "csv",
  "program",
  "restamped",
  "tables",
  "inputs",
  "plant",
  "mjcf",
  "fmu",
  "manifest",
  "bus",
];

/** The examples and test models, less comments and less those that are slow on purpose or start QuickJS. */
function models() {
  return ["examples", join("tests", "models")]
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => join(root, folder, name)),
    )
    .filter((path) => path.endsWith(".arche"))
    .map((path) => readFileSync(path, "utf8"))
    .filter((text) => !/```(ts|typescript)\b|never waits|never ends|outgrown/.test(text))
    .map((text) => text.replace(/(^|\s)\/\/.*/g, ""));
}

/** @param {string} language */
function bodies(language) {
  const fence = new RegExp(`\`\`\`${language}\\s([^]*?)\`\`\``, "g");
  return models().flatMap((text) => [...text.matchAll(fence)].map(([, body = ""]) => body));
}

/**
 * @param {string} target
 * @returns {(string | Buffer)[]}
 */
export function seedsOf(target) {
  if (["model", "compiled", "editing"].includes(target)) return models();
  if (target === "action") return bodies("arche");
  if (target === "python") return bodies("python");
  if (target === "manifest") return ['{"title":"T","description":"D","version":"1","license":"MIT","keywords":["a"]}'];
  if (target === "bus")
    return ["\xa4Stop", "\x81\xa8Velocity\xca\x3f\x80\0\0"].map((text) => Buffer.from(text, "latin1"));
  return [];
}

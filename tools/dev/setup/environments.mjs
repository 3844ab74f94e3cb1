// Conda environments: each file in environments/ lists the pinned packages of one.
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { announce, run } from "./commands.mjs";
import { withLock } from "./lock.mjs";
import { cacheFolder, root } from "./paths.mjs";
import { condaClient, locate } from "./prerequisites.mjs";

const listsFolder = join(root, "tools", "dev", "setup", "environments");

export function environmentNames() {
  return readdirSync(listsFolder)
    .filter((file) => file.endsWith(".txt"))
    .map((file) => basename(file, ".txt"));
}

/** @param {string} name */
function packagesOf(name) {
  return readFileSync(join(listsFolder, `${name}.txt`), "utf8")
    .split("\n")
    .map((line) => line.replace(/#.*/, "").trim())
    .filter(Boolean)
    .sort();
}

/**
 * The folder is named after the list of packages, so checkouts that agree share it and a changed list gets a new one.
 * @param {string} name
 */
function folderOf(name) {
  const key = createHash("sha256").update([process.platform, process.arch, ...packagesOf(name)].join("\n"));
  return join(cacheFolder(), `${name}-${key.digest("hex").slice(0, 12)}`);
}

/**
 * An environment cannot be moved once made, so it is installed in place and this file is written last.
 * @param {string} name
 */
function markerOf(name) {
  return join(folderOf(name), ".installed");
}

/** @param {string} name */
export function isInstalled(name) {
  return existsSync(markerOf(name));
}

/**
 * The folder of an environment, which is installed first if need be.
 * @param {string} name
 */
export async function environment(name) {
  const folder = folderOf(name);
  if (!isInstalled(name)) {
    await withLock(`${folder}.lock`, async () => {
      if (!isInstalled(name)) await install(name, folder);
    });
  }
  return folder;
}

/**
 * @param {string} name
 * @param {string} folder
 */
async function install(name, folder) {
  const client = locate(condaClient);
  announce(`Installing the ${name} environment from conda-forge into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  const options = ["--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge"];
  await run(client, ["create", ...options, ...packagesOf(name)], { quiet: !process.stdout.isTTY });
  keepLicences(folder);
  writeFileSync(markerOf(name), "");
}

/**
 * Conda leaves licence files in its download cache, which the user may clear at any time.
 * @param {string} folder
 */
function keepLicences(folder) {
  const records = join(folder, "conda-meta");
  for (const file of readdirSync(records).filter((name) => name.endsWith(".json"))) {
    const record = JSON.parse(readFileSync(join(records, file), "utf8"));
    const licences = join(record.extracted_package_dir ?? record.link.source, "info", "licenses");
    if (existsSync(licences)) cpSync(licences, join(folder, "licences", record.name), { recursive: true });
  }
}

/**
 * @param {string} folder An installed environment.
 * @param {string} name One of its packages.
 */
export function installedVersion(folder, name) {
  // A record is called NAME-VERSION-BUILD.json, and only the name may hold a hyphen.
  const records = readdirSync(join(folder, "conda-meta")).map((file) => file.split("-"));
  return records.find((parts) => parts.slice(0, -2).join("-") === name)?.at(-2) ?? "";
}

/** @param {string} toolchain */
export function emscriptenFolder(toolchain) {
  return join(toolchain, "lib", `emscripten-${installedVersion(toolchain, "emscripten")}`);
}

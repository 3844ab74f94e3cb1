// Bundles the extension around the built npm package, and writes it as a .vsix.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { zipSync } from "fflate";
import { environment } from "../dev/setup/environments.mjs";
import { inArchec, notices } from "../dev/setup/notices.mjs";
import { root } from "../dev/setup/paths.mjs";
import { grammar } from "./grammar.mjs";

/** @param {string} path From the project's root. */
const read = (path) => readFileSync(join(root, path), "utf8");

// In a file named package.json, the manifest would hide the project's own from the sources beside it.
const manifest = {
  ...JSON.parse(read("tools/vscode/manifest.json")),
  version: JSON.parse(read("package.json")).version,
};

/** @type {import("esbuild").BuildOptions} */
const FOR_NODE = { platform: "node", format: "cjs", target: "node20", external: ["vscode"] };
/** @type {import("esbuild").BuildOptions} */
const FOR_WEBVIEW = { format: "iife", target: ["chrome111", "firefox115", "safari16.4"] };

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(entry, options) {
  const entryPoints = [join(root, "tools", "vscode", entry)];
  const common = { bundle: true, minify: true, legalComments: /** @type {const} */ ("none") };
  const { outputFiles } = await build({ entryPoints, ...common, ...options, write: false });
  return outputFiles[0]?.text ?? "";
}

/** @param {string} text */
const xml = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const CONTENT_TYPES = `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".css" ContentType="text/css"/>
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".md" ContentType="text/markdown"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
`;

const PACKAGE_MANIFEST = `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${xml(manifest.name)}" Version="${xml(manifest.version)}" Publisher="${xml(manifest.publisher)}"/>
    <DisplayName>${xml(manifest.displayName)}</DisplayName>
    <Description xml:space="preserve">${xml(manifest.description)}</Description>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="${xml(manifest.engines.vscode)}"/>
    </Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/readme.md" Addressable="true"/>
  </Assets>
</PackageManifest>
`;

/** The manual as VS Code's page about the extension shows it: up to its building, and with no links to other files. */
function readme() {
  const [forUsers = ""] = read("docs/vscode.md").split("\n## How it is built");
  return forUsers.replace(/^!\[.*\n/gm, "").replace(/\[([^\]]+)\]\([^)]+\)/g, "$1");
}

/**
 * @param {string} folder
 * @returns {Promise<string>} The path of the .vsix.
 */
export async function packExtension(folder) {
  const files = {
    "[Content_Types].xml": CONTENT_TYPES,
    "extension.vsixmanifest": PACKAGE_MANIFEST,
    "extension/package.json": JSON.stringify(manifest, null, 2),
    "extension/readme.md": readme(),
    "extension/ThirdPartyNotices.txt": notices(await environment("build"), inArchec),
    "extension/language.json": read("tools/vscode/language.json"),
    "extension/arche.tmLanguage.json": JSON.stringify(grammar),
    "extension/extension.js": await bundle("src/extension.ts", FOR_NODE),
    "extension/worker.js": await bundle("src/worker/main.ts", FOR_NODE),
    "extension/webview/panel.js": await bundle("webview/main.tsx", FOR_WEBVIEW),
    "extension/webview/panel.css": await bundle("webview/panel.css", FOR_WEBVIEW),
  };
  const entries = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]));
  const path = join(folder, `${manifest.name}-${manifest.version}.vsix`);
  // With one date for every entry, the same sources give the same bytes.
  writeFileSync(`${path}.tmp`, zipSync(entries, { mtime: new Date(2000, 0) }));
  renameSync(`${path}.tmp`, path);
  return path;
}

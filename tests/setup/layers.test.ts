// Holds the C++ includes to the layers of docs/architecture.md. The build cannot: every folder is on the include path.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/archec.ts";

const ENGINE = ["engine/drive", "engine/views", "engine/language"];

/** Each folder, and those that it may use. It may also use whatever they may. */
const LAYERS: Record<string, string[]> = {
  "engine/base": [],
  "engine/numerics": ["engine/base"],
  "engine/program": ["engine/base"],
  "engine/syntax": ["engine/base"],
  "engine/std": ["engine/base"],
  "engine/script": ["engine/base"],
  "engine/fmi": ["engine/base"],
  "engine/check": ["engine/syntax", "engine/std", "engine/fmi"],
  "engine/vm": ["engine/program", "engine/numerics"],
  "engine/compile": ["engine/check", "engine/script", "engine/vm"],
  "engine/language": ["engine/compile"],
  "engine/run": ["engine/vm", "engine/script"],
  "engine/drive/core": ["engine/run"],
  "engine/drive": ["engine/drive/core", "engine/compile"],
  "engine/replay": ["engine/drive/core"],
  "engine/views": ["engine/replay"],
  "tools/host": ENGINE,
  "tools/store": ["tools/host"],
  "tools/fmi/contents": ENGINE,
  "tools/fmi/library": ["tools/fmi/contents"],
  "tools/fmi/import": ["tools/host", "tools/fmi/contents"],
  "tools/fmi/export": ["tools/host", "tools/fmi/contents"],
  "tools/archec": ["tools/store", "tools/fmi/import", "tools/fmi/export"],
  "tools/webots/session": [],
  "tools/webots": ["tools/host", "tools/webots/session"],
  wasm: ["tools/host"],
  "wasm/archec": ["wasm", "tools/archec"],
};

/** The innermost, since one layer's folder may lie in another's. */
function layerOf(path: string): string | undefined {
  const around = Object.keys(LAYERS).filter((folder) => path.startsWith(`${folder}/`));
  return around.sort().at(-1);
}

function mayUse(layer: string, other: string): boolean {
  return layer === other || (LAYERS[layer] ?? []).some((below) => mayUse(below, other));
}

function faultsIn(path: string, text: string): string[] {
  const layer = layerOf(path);
  if (layer === undefined) return [`${path} is in no layer`];
  return [...text.matchAll(/^\s*#\s*include\s*(?:"(.+?)"|<((?:engine|tools|wasm)\/.+?)>)/gm)].flatMap(
    ([, quoted, angled]) => {
      const included = posix.normalize(quoted ?? angled ?? "");
      return mayUse(layer, layerOf(included) ?? "") ? [] : [`${path} includes ${included}`];
    },
  );
}

test("every C++ file includes only its own layer and those below it", () => {
  // The benchmarks' peers in tools/dev are programs of their own.
  const paths = ["engine", "tools", "wasm"]
    .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((name) => `${top}/${name}`))
    .filter((path) => /\.(h|cpp)$/.test(path) && !path.startsWith("tools/dev/"));
  expect(paths.length).toBeGreaterThan(300);
  expect(paths.flatMap((path) => faultsIn(path, readFileSync(join(root, path), "utf8")))).toEqual([]);
});

test.each([
  ["engine/numerics/newton.h", '#include "engine/program/network.h"'],
  ["engine/views/defaults.cpp", "#include <engine/compile/model.h>"],
  ["engine/drive/core/driver.h", '#include "engine/drive/experiments/sweep.h"'],
  ["engine/run/run.h", '#include "../compile/model.h"'],
  ["engine/elsewhere/new.h", ""],
])("%s may not have `%s`", (path, text) => {
  expect(faultsIn(path, text)).toHaveLength(1);
});

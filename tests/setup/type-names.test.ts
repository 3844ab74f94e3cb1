// Two C++ types with one name link without complaint, and then share whichever inline members the linker saw first.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/archec.ts";

function typesIn(text: string): string[] {
  const open = [];
  return text.split("\n").flatMap((line) => {
    const namespace = /^namespace ?([\w:]*) ?\{/.exec(line);
    if (namespace) open.push(namespace[1]);
    if (line.startsWith("}  // namespace")) open.pop();
    const name = /^(?:struct|class|enum class) (?:alignas\(\d+\) )?([\w:<>]+)[^;]*\{/.exec(line)?.[1];
    return name && !open.includes("") ? [[...open, name].join("::")] : [];
  });
}

test("no two types that the linker sees have one name", () => {
  const names = ["engine", "wasm", "tools/archec", "tools/host", "tools/store", "tools/webots", "tests"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(root, folder, name)))
    .filter((path) => /\.(h|cpp)$/.test(path))
    .flatMap((path) => typesIn(readFileSync(path, "utf8")));
  expect(names).toContain("arche::Program");
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

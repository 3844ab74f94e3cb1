// The WebAssembly compiler against the native one.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { check } from "arche-sim";
import { expect, test } from "vitest";
import createLibrary from "../../build/wasm/bin/arche_library.mjs";
import { ModelFiles } from "../../web/package/model-files.ts";
import { readRequest } from "../../web/package/request.ts";
import { createScriptHost } from "../../web/src/script/host.ts";
import { archec, exampleModels, packageArchec, root, temporaryFolder } from "../support/archec.ts";

const readFile = (path: string) => readFileSync(join(root, path));

function modelsUnder(folder: string): string[] {
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".arche") && !name.includes("parts/"))
    .map((name) => join(folder, name));
}

/** The package keeps Programs to itself, so this calls its module directly. */
const library = await createLibrary({
  wasmBinary: readFile("build/wasm/bin/arche_library.wasm"),
  scriptHost: await createScriptHost(
    readFileSync(createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm")),
  ),
});

function compileBoth(file: string) {
  const { stdout, stderr } = archec(["sim", file, "--html", "-"]);
  const model = new library.CompiledModel();
  model.read(file, new ModelFiles(readFile(file), { file, readFile }).read);
  const { report, program } = model.build(readRequest({}), false);
  model.delete();
  const said = JSON.parse(report).diagnostics.map(({ text }) => text);
  return {
    native: { program: /id="arche-program">([^<]*)</.exec(stdout)?.[1], said: stderr },
    wasm: { program, said: said.join("") },
  };
}

test.each(exampleModels())("%s compiles to the same bytes", (file) => {
  const { native, wasm } = compileBoth(file);
  expect(native.program).toMatch(/^[\w+/]{100,}=*$/);
  expect(wasm).toEqual(native);
});

test("every test model gets the same Program, or the same refusal", () => {
  // Only archec can look beside a missing file for what was meant.
  const comparable = ({ program, said }) => ({ program, said: said.replace(/(no such file);.*/g, "$1") });
  const models = modelsUnder("tests/models");
  expect(models.length).toBeGreaterThan(100);
  for (const file of models) {
    const { native, wasm } = compileBoth(file);
    expect.soft(comparable(wasm), file).toEqual(comparable(native));
  }
});

const inMain = (language: string, body: string) =>
  `component C {\n  var x: int32\n  fn main() \`\`\`${language}\n${body}\n\`\`\`\n}\nsystem S { part c: C }`;
const nested = (opening: string, inner: string, closing: string, depth: number) =>
  opening.repeat(depth) + inner + closing.repeat(depth);
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const inEquation = (right: string) =>
  `component C { quantity q = 1\n equations { der(q) = ${right} } }\nsystem S { part c: C }`;

/** Each with a depth that is just allowed. */
const NESTINGS: [string, number, (depth: number) => string][] = [
  ["brackets", 190, (depth) => inMain("arche", `x = ${nested("(", "1", ")", depth)}`)],
  ["calls", 190, (depth) => inMain("arche", `x = ${nested("abs(", "x", ")", depth)}`)],
  ["a sum", 990, (depth) => inMain("arche", `x = 1${" + x".repeat(depth)}`)],
  ["blocks", 190, (depth) => inMain("arche", nested("if x == 0 { ", "x = 1", " }", depth))],
  ["Python's brackets", 60, (depth) => inMain("python", `self.x = ${nested("(", "1", ")", depth)}`)],
  ["Python's sum", 990, (depth) => inMain("python", `self.x = 1${" + self.x".repeat(depth)}`)],
  ["TypeScript's brackets", 190, (depth) => inMain("typescript", `self.x = ${nested("Math.abs(", "1", ")", depth)}`)],
  ["TypeScript's sum", 990, (depth) => inMain("typescript", `self.x = 1${" + self.x".repeat(depth)}`)],
  ["TypeScript's `else if`", 990, (depth) => inMain("typescript", `${"if (self.x) log(); else ".repeat(depth)};`)],
  ["TypeScript's arrows", 190, (depth) => inMain("typescript", `${"() => ".repeat(depth)}1`)],
  ["an equation", 990, (depth) => inEquation(`q${" + sin(q)".repeat(depth)}`)],
  ["states", 190, (depth) => `component C { states { ${lines(depth, (i) => `state A${i} {`)} ${"}".repeat(depth)} } }`],
  ["types", 190, (depth) => `record R { x: int32${"[1]".repeat(depth)} }`],
  ["constants", 150, (depth) => `${lines(depth, (i) => `const C${i} = C${i + 1}`)}\nconst C${depth} = 0`],
  [
    "parts",
    190,
    (depth) =>
      `${lines(depth, (i) => `component C${i} { part p: C${i + 1} }`)}\ncomponent C${depth} {}\nsystem S { part c: C0 }`,
  ],
];

test.each(NESTINGS)(
  "%s may nest %i deep, and far deeper is refused as archec refuses it",
  async (_, allowed, write) => {
    expect((await check(write(allowed))).diagnostics).toEqual([]);
    const cwd = temporaryFolder({ "model.arche": write(20_000) });
    const { status, stderr } = archec(["check", "model.arche"], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/deep|too long|declare them first/)]);
    expect((await check(write(20_000))).diagnostics.map(({ text }) => text).join("")).toBe(stderr);
  },
);

test("the command refuses deep nesting too", () => {
  const cwd = temporaryFolder({ "model.arche": inMain("arche", `x = ${"(".repeat(50_000)}`) });
  const outcome = archec(["check", "model.arche"], { cwd, program: packageArchec });
  expect(outcome).toEqual({ ...archec(["check", "model.arche"], { cwd }), status: 2 });
});

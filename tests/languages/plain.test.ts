// Plain TypeScript is bytecode, and does just what QuickJS does with the same text. ARCHE_SEEDS widens the search.
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seeds } from "../network/networks.ts";
import { archec, archecOutput, temporaryFolder, temporaryModel } from "../support/archec.ts";
import { randomPlain } from "./random-plain.ts";

// It does nothing, and is not plain.
const IN_QUICKJS = "void Symbol; ";

function explain(cwd: string): string {
  return archecOutput(["check", "model.arche", "--explain"], { cwd });
}

function traceIn(cwd: string): string {
  const { stdout } = archec(["sim", "model.arche"], { cwd });
  // An error's column is that of its line's first word, which the opening moves. And QuickJS writes some powers of two,
  // such as 2 ** -24, with one digit more than JavaScript's standard allows.
  return stdout
    .replaceAll(/(model\.arche:\d+):\d+/g, "$1")
    .replaceAll(/\d\.\d{16}e[+-]\d+/g, (text) => `${Number(text)}`);
}

test.each(seeds(8))("random plain bodies do as they do in QuickJS, seed %d", (seed) => {
  const [plain, scripted] = [" ".repeat(IN_QUICKJS.length), IN_QUICKJS].map((opening) =>
    temporaryFolder({ "model.arche": randomPlain(seed, opening) }),
  );
  expect(explain(plain)).toContain("All the TypeScript is plain");
  expect(explain(scripted).match(/runs in QuickJS/g)).toHaveLength(12);
  const [actual, expected] = [plain, scripted].map(traceIn);
  expect(actual.split("\n")).toEqual(expected.split("\n"));
  expect(expected.match(/: log /g)?.length).toBeGreaterThan(20);
});

test("a page carries QuickJS only for a body that is not plain", () => {
  const [plain, scripted] = ["", IN_QUICKJS].map((opening) => {
    const model = temporaryModel(`component C { var n: int32  fn main() \`\`\`ts ${opening}self.n++; \`\`\` }
      system S { part c: C }`);
    const page = join(temporaryFolder(), "sim.html");
    archecOutput(["sim", model, "--html", page]);
    return statSync(page).size;
  });
  expect(plain).toBeLessThan(700_000);
  expect(scripted - plain).toBeGreaterThan(250_000);
});

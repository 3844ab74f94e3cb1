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

test.each(seeds(12))("random plain bodies do as they do in QuickJS, seed %d", (seed) => {
  const [plain, scripted] = [" ".repeat(IN_QUICKJS.length), IN_QUICKJS].map((opening) =>
    temporaryFolder({ "model.arche": randomPlain(seed, opening) }),
  );
  expect(explain(plain)).toContain("All the TypeScript is plain");
  expect(explain(scripted).match(/runs in QuickJS/g)).toHaveLength(24);
  // An error's column is that of its line's first word, which the opening moves.
  const [actual, expected] = [plain, scripted].map((cwd) =>
    archec(["sim", "model.arche", "--json"], { cwd }).stdout.replaceAll(/(model\.arche:\d+):\d+|"column":\d+/g, "$1"),
  );
  expect(actual.split("\n")).toEqual(expected.split("\n"));
  expect(expected.match(/"kind":"log"/g)?.length).toBeGreaterThan(20);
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

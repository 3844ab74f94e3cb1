// NaNs and infinities, natively and in WebAssembly.
import { expect, test } from "vitest";
import { archecOutput, archecPath, packageArchec, readFolder, temporaryFolder } from "../support/archec.ts";
import { type Language, randomExpressions } from "./random-expressions.ts";

const PARTS = Number(process.env.ARCHE_EXPRESSION_PARTS ?? 4);
const STEPS = 12;
const LANGUAGES: Language[] = ["arche", "python", "ts"];

function outputsOf(source: string, program: string): Record<string, string> {
  const cwd = temporaryFolder({ "model.arche": source });
  const flags = ["--json", "--csv", "out.csv", "--vcd", "out.vcd"];
  const json = archecOutput(["sim", "model.arche", ...flags], { cwd, program });
  return { json, ...readFolder(cwd) };
}

test.each(LANGUAGES)("random expressions in %s give the same JSON, CSV and VCD in both builds", (language) => {
  const source = randomExpressions(1, language, PARTS, STEPS);
  const native = outputsOf(source, archecPath);
  expect(outputsOf(source, packageArchec)).toEqual(native);
  expect(native.json.match(/"kind":"log"/g)).toHaveLength(PARTS * STEPS);
  for (const word of [",NaN", ",Infinity", ",-Infinity"]) expect(native["out.csv"]).toContain(word);
});

test.each(LANGUAGES)("a NaN that follows a NaN in %s is no change in a series", (language) => {
  const pause = language === "arche" ? "wait 1ms" : "await wait(ms(1))";
  const steps = ["self.inf - self.inf", "-self.x", "-self.x", "1.0"].map((value) => `self.x = ${value}\n${pause}`);
  const source = `component C {
    param inf: float64 = exp(1000.0)
    var x: float64
    fn main() \`\`\`${language}\n${steps.join("\n")}\n\`\`\`
  }
  system S { part c: C }`;
  for (const program of [archecPath, packageArchec]) {
    const outputs = outputsOf(source, program);
    expect(outputs["out.csv"].match(/NaN/g)).toHaveLength(1);
    expect(outputs["out.vcd"].match(/NaN/g)).toHaveLength(1);
  }
});

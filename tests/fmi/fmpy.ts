import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pythonWithFmpy } from "../../tools/dev/setup/modelica.mjs";
import { archecOutput, root } from "../support/archec.ts";

const python = await pythonWithFmpy();

/** Calls a function of fmpy_runs.py. */
export function fmpy(...call: unknown[]) {
  const options = { input: JSON.stringify(call), encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  return JSON.parse(execFileSync(python, [join(root, "tests", "fmi", "fmpy_runs.py")], options));
}

/** The columns of `archec run --csv`, as text. */
export function columnsOf(model: string, flags: string[]): Record<string, string[]> {
  const [names = [], ...rows] = archecOutput(["run", model, "--csv", "-", ...flags])
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return Object.fromEntries(names.map((name, column) => [name, rows.map((row) => row[column] ?? "")]));
}

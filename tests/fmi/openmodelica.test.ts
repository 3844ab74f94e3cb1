// FMUs that OpenModelica builds, in archec and in FMPy.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runOmc } from "../../tools/dev/setup/modelica.mjs";
import { archec, archecOutput, root, temporaryFolder } from "../support/archec.ts";
import { columnsOf, fmpy } from "./fmpy.ts";

const SLOW = 600_000;

/** FMPy gets the inputs that the part had, with a row at each of its own times, so that it does not interpolate. */
function expectAsInFmpy(ours, part, fmu, step, inputNames, start) {
  const inputs = Object.fromEntries(inputNames.map((name) => [name, ours[`${part}.${name}`].map(Number)]));
  const times = ours.t.map((_, row) => row * step);
  const { time, ...theirs } = fmpy("simulate", fmu, times.at(-1), step, start, { time: times, ...inputs });
  expect(time).toEqual(times);
  expect(Object.keys(theirs).length).toBeGreaterThan(1);
  for (const [name, values] of Object.entries(theirs))
    expect(ours[`${part}.${name}`].map(Number), name).toEqual(values.map(Number));
}

test("a motor gives FMPy's values to the bit, and its own words when it fails", { timeout: SLOW }, async () => {
  const cwd = temporaryFolder({
    "Motor.mo": readFileSync(join(root, "tests", "fmi", "Motor.mo")),
    "build.mos": 'loadFile("Motor.mo"); buildModelFMU(Motor, version="2.0", fmuType="me_cs", platforms={"static"});',
    "m.arche": `fmu Motor { file: "Motor.fmu"  step: 1ms }
component Drive { out y: signal  equations { y = if time < 0.5 then 12 else -3 * time } }
system S {
  part drive: Drive
  part plain: Motor
  part tuned: Motor { shaft.J: 0.02, R[2]: 0.25, gears: 5, braked: true }
  drive.y -> plain.u
  drive.y -> tuned.u
}`,
  });
  await runOmc(cwd, "build.mos");
  const ours = columnsOf(join(cwd, "m.arche"), ["--for", "1s", "--every", "1ms"]);
  const start = { "shaft.J": 0.02, "R[2]": 0.25, gears: 5, braked: true };
  expectAsInFmpy(ours, "plain", join(cwd, "Motor.fmu"), 0.001, ["u"], {});
  expectAsInFmpy(ours, "tuned", join(cwd, "Motor.fmu"), 0.001, ["u"], start);
  expect(new Set(ours["tuned.gear"])).toEqual(new Set(["1", "5"]));

  const burnt = archec(["run", "m.arche", "--set", "plain.R[1]=-0.6"], { cwd });
  expect(burnt.status).toBe(1);
  expect(burnt.stdout).toMatch(/ms plain: error: Motor.fmu failed in its step to this time: /);
  expect(burnt.stderr).toContain("the winding has burnt");
});

test("the pasteuriser passes its tests, and its vat gives FMPy's values under the same inputs", {
  timeout: SLOW,
}, async () => {
  const cwd = temporaryFolder();
  cpSync(join(root, "examples", "pasteuriser"), cwd, { recursive: true });
  await runOmc(cwd, "build.mos");
  expect(archec(["check", "main.arche"], { cwd }).stderr).not.toMatch(/(error|warning): /);
  expect(archecOutput(["test", "main.arche"], { cwd })).toContain("2 of 2 case(s) passed");
  expect(archecOutput(["gen", "main.arche", "--system", "Panel", "--target", "fmu"], { cwd })).toContain("2 inputs");
  const [, documented] = /\$ archec run examples\/pasteuriser\/main.arche\n([^`]*)/.exec(
    readFileSync(join(root, "docs", "fmus.md"), "utf8"),
  );
  expect(archecOutput(["run", "main.arche"], { cwd })).toBe(documented);

  const ours = columnsOf(join(cwd, "main.arche"), ["--for", "1250s", "--every", "100ms"]);
  expectAsInFmpy(ours, "vat", join(cwd, "Vat.fmu"), 0.1, ["fill", "heat", "drain"], { supply: 4 });
});

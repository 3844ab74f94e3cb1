// Test plans as CI runs them: over many seeds, as JSON and as JUnit XML.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../tools/dev/setup/commands.mjs";
import { archec, archecPath, root, temporaryFolder } from "../support/archec.ts";
import { simulate } from "./support.ts";

const model = `component Die {
  param label: string
  var roll: float64
  fn main() \`\`\`arche roll = rand() \`\`\`
}
system S { part die: Die }
test-plan TP-DIE {
  case TC-ANY "<&\\"]]>\\u0001" { within 1ms expect die.roll < 1 }
  case TC-LOW "Mostly low" { at 1ms expect die.roll < 0.9 }
}
test-plan TP-BROKEN { case TC-NAME { at 0s expect die.rol < 1 } }
`;

function folder() {
  return temporaryFolder({ "the die.arche": model });
}

test("the JSON result has each check, with the values it read", () => {
  const cwd = folder();
  const { final } = simulate(["the die.arche", "--seed", "5"], { cwd });
  const { stdout } = simulate(["the die.arche", "--test", "--case", "TC-ANY", "--seed", "5"], { cwd });
  const check = { text: "within 1ms expect die.roll < 1", ok: true, t: 0, from: 0, to: 1e6, values: final };
  const title = '<&"]]>\u0001';
  expect(JSON.parse(stdout)).toMatchObject({
    format: 1,
    passed: 1,
    failed: 0,
    cases: [{ plan: "TP-DIE", id: "TC-ANY", title, seed: 5, verdict: "pass", reason: null, checks: [check] }],
  });
});

test("no output depends on the number of jobs", () => {
  const cwd = folder();
  const outputs = ["1", "2", "7"].map((jobs) => {
    const args = ["sim", "the die.arche", "--test", "--seeds", "1..500", "--jobs", jobs];
    const [text, json] = [archec([...args, "--junit", "out.xml"], { cwd }), archec([...args, "--json"], { cwd })];
    return { text, json, xml: readFileSync(join(cwd, "out.xml"), "utf8") };
  });
  expect(outputs.slice(1)).toEqual([outputs[0], outputs[0]]);
  expect(outputs[0].text.stdout).toMatch(
    /TC-LOW Mostly low \(1.000 ms\): passed under 4\d\d of 500 seed\(s\), not under \d/,
  );
});

test("ranges of seeds add up to the whole, ends included", () => {
  const cwd = folder();
  const casesOf = (seeds) => simulate(["the die.arche", "--test", "--seeds", seeds], { cwd }).cases;
  const whole = casesOf("0..19");
  expect(whole).toHaveLength(60);
  expect([...casesOf("0..6"), ...casesOf("7..7"), ...casesOf("8..19")]).toEqual(whole);
  expect(casesOf("18446744073709551615..18446744073709551615")[0].seed).toBe("18446744073709551615");
});

test.skipIf(!findProgram("parallel") && !process.env.CI)(
  "the manual's recipe for GNU parallel finds the failures of one whole run",
  () => {
    const recipe = /```sh\n(seq [^`]*?> results\.json)\n/.exec(
      readFileSync(join(root, "docs/test-plans.md"), "utf8"),
    )?.[1];
    const cwd = temporaryFolder({ "main.arche": model.replace(/test-plan TP-BROKEN.*/, "") });
    const env = { PATH: `${dirname(archecPath)}:${process.env.PATH}`, HOME: cwd };
    const { status, stderr } = spawnSync("sh", ["-c", String(recipe)], { cwd, env, encoding: "utf8" });
    expect(status, `20 ranges should fail; is GNU parallel installed? ${stderr.slice(0, 200)}`).toBe(20);
    const documents = readFileSync(join(cwd, "results.json"), "utf8").split(/^(?=\{"format")/m);
    const failing = (cases) => cases.flatMap((each) => each.reproduce ?? []);
    const whole = simulate(["main.arche", "--seeds", "1..10000"], { cwd });
    expect(documents.flatMap((text) => failing(JSON.parse(text).cases))).toEqual(failing(whole.cases));
  },
);

test("the command that a failure prints gives that failure again", () => {
  const cwd = folder();
  const args = ["the die.arche", "--test", "--seeds", "1..50", "--set", "die.label=it's $HOME"];
  const failure = simulate(args, { cwd }).cases.find((each) => each.verdict === "fail");
  const env = { PATH: `${dirname(archecPath)}:${process.env.PATH}` };
  const again = spawnSync("sh", ["-c", `${failure.reproduce} --json`], { cwd, env, encoding: "utf8" });
  expect([again.status, JSON.parse(again.stdout).cases]).toEqual([1, [failure]]);
});

test("a reader that leaves early does not turn a failure into a success", () => {
  const line = `set -o pipefail; "$0" sim "the die.arche" --seeds 1..2000 --json | head -c 1`;
  expect(spawnSync("bash", ["-c", line, archecPath], { cwd: folder() }).status).toBe(1);
});

test("an XML parser reads the JUnit report, whatever the titles hold", () => {
  const cwd = folder();
  const { cases } = simulate(["the die.arche", "--test", "--seeds", "1..30", "--junit", "out.xml"], { cwd });
  const script = `import json, xml.etree.ElementTree as tree
root = tree.parse("out.xml").getroot()
tests = [[t.get("classname"), t.get("name"), [[e.tag, e.get("message")] for e in t]] for t in root.iter("testcase")]
print(json.dumps({"counts": root.attrib, "tests": tests}))`;
  const report = JSON.parse(execFileSync("python3", ["-c", script], { cwd, encoding: "utf8" }));
  const failures = cases.filter((each) => each.verdict === "fail");
  expect(report.counts).toEqual({ tests: "90", failures: String(failures.length), errors: "30" });
  expect(report.tests[0]).toEqual(["TP-DIE", 'TC-ANY <&"]]>\ufffd (seed 1)', []]);
  const [{ seed, reason }] = failures;
  expect(report.tests).toContainEqual(["TP-DIE", `TC-LOW Mostly low (seed ${seed})`, [["failure", reason]]]);
});

test.each([
  [["--seeds", "5"], "as in 1..100"],
  [["--seeds", "5..1"], "backwards"],
  [["--seeds", "0..18446744073709551615"], "at most"],
  [["--seeds", "1..2", "--seed", "3"], "keep one"],
  [["--test", "--jobs", "0"], "from 1 to"],
  [["--test", "--plant", ""], "needs a command"],
  [["--test", "--csv", "out.csv"], "choose it with --case"],
  [["--test", "--junit", "the die.arche"], "the model's own files"],
])("%j is refused", (flags, text) => {
  const { status, stderr } = archec(["sim", "the die.arche", ...flags], { cwd: folder() });
  expect(stderr).toContain(text);
  expect(status).toBe(2);
});

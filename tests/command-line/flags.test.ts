import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archec, root, temporaryFolder } from "../support/archec.ts";

const here = { cwd: import.meta.dirname };
const sim = (...flags: string[]) => archec(["sim", "counter.arche", ...flags], here);
const result = (...flags: string[]) => JSON.parse(sim("--json", ...flags).stdout);
const savedInputs = readFileSync(join(here.cwd, "format-1.inputs.json"), "utf8");
const inputsFile = (content: string | Uint8Array): string => join(temporaryFolder({ "in.json": content }), "in.json");

test("--version is the package's, and --help names every command and flag", () => {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  expect(archec(["--version"])).toEqual({ status: 0, stdout: `archec ${version}\n`, stderr: "" });
  expect(archec(["--help"])).toMatchObject({ status: 0, stdout: expect.stringMatching(/sim[\s\S]*check/) });
  const help = archec(["sim", "--help"]);
  expect(help.status).toBe(0);
  for (const flag of "for system seed keyframe set json quiet html send inputs".split(" ")) {
    expect(help.stdout).toContain(`--${flag}`);
  }
  expect(archec([])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("sim") });
});

test("check says nothing about a sound model", () => {
  expect(archec(["check", "counter.arche"], here)).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("the text trace has its times right-aligned", () => {
  expect(sim("--for", "1s", "--set", "counter.period=500ms").stdout).toBe(
    "     0.000 ms counter: Idle\n   500.000 ms counter: log tick\n      1.000 s counter: log tick\n",
  );
});

test("the JSON result is whole when the run writes an error, which standard error shows too", () => {
  const sends = ["--send", '1ms counter.rx ADD {"why":"x","n":7}', "--send", "2ms counter.rx ADD"];
  const { status, stdout, stderr } = sim("--json", "--for=1s", "--seed", "5", ...sends);
  const injected = { kind: "send", from: "you", to: "counter.rx", msg: "ADD" };
  expect(JSON.parse(stdout)).toEqual({
    format: 1,
    system: "Desk",
    seed: 5,
    end: 1e9,
    notSimulated: [],
    events: [
      { t: 0, kind: "state", part: "counter", from: null, to: "Idle", trigger: null },
      { t: 1e6, ...injected, payload: { n: 7, why: "x" }, arrive: 1e6 },
      { t: 1e6, kind: "drop", from: "counter.tx", msg: "ADD", payload: { n: 7, why: "" } },
      { t: 2e6, ...injected, payload: { n: 0, why: "" }, arrive: 2e6 },
      { t: 2e6, kind: "error", part: "counter", text: "division by zero", at: "counter.arche:11:31" },
      { t: 1e9, kind: "log", part: "counter", text: "tick" },
    ],
    final: {
      "counter.state": "Idle",
      "counter.total": 2,
      "counter.ticks": 1,
      "counter.label": "",
      "counter.gains": [0, 0],
    },
  });
  expect(stdout).toContain('"payload":{"n":7,"why":"x"}');
  expect(stderr).toMatch(/^counter.arche:11:31: error: at 2.000 ms, in counter: division by zero\n.*14 \/ n\n.*\^/);
  expect(status).toBe(1);
});

test("a run lasts 10 s with seed 1 unless told, and --quiet leaves out only the events", () => {
  expect(sim("--quiet")).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(result("--quiet")).toEqual({ ...result(), seed: 1, end: 1e10, events: [] });
  expect(result("--seed", "18446744073709551615").seed).toBe("18446744073709551615");
});

test("--set takes any type, and the last one counts", () => {
  const settings = ["total=1", "total = -2", "label=two words", "gains=[1, 2]", "gains[1]=1e-3"];
  expect(result(...settings.flatMap((setting) => ["--set", `counter.${setting}`])).final).toMatchObject({
    "counter.total": -2,
    "counter.label": "two words",
    "counter.gains": [1, 0.001],
  });
});

test("saved inputs of format 1 run in order of time, and before a --send at the same time", () => {
  const { events, final } = result("--send", '2ms counter.rx ADD {"n":14}', "--inputs", "format-1.inputs.json");
  expect(final["counter.total"]).toBe(721);
  expect(events[3].payload).toEqual({ n: 7, why: "é<" });
});

test.each([
  ["a bare list", JSON.stringify(JSON.parse(savedInputs).inputs)],
  ["CRLF and a byte-order mark", `\uFEFF${savedInputs.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${savedInputs}`, "utf16le")],
  ["times as durations", savedInputs.replace("2000000", '"2ms"')],
])("saved inputs may have %s", (_, content) => {
  expect(result("--inputs", inputsFile(content))).toEqual(result("--inputs", "format-1.inputs.json"));
});

test.each([
  ["", "not valid JSON"],
  [savedInputs.slice(0, 90), "line 4"],
  [savedInputs.replace('"format": 1', '"format": 2'), "`replaces` is missing"],
  [savedInputs.replace('"format": 1', '"format": 3'), "format 3"],
  [savedInputs.replace("1000000", "-1"), "input 2: `t` must be from 0"],
  [savedInputs.replace("1000000", "0.5"), "input 2: `t` must be a whole number"],
  [savedInputs.replace("payload", "paylod"), "did you mean `payload`?"],
  [savedInputs.replace('"n": 7', '"n": 7, "n": 8'), "given twice"],
  ["[".repeat(100_000), "nested too deeply"],
])("bad saved inputs are refused (%#)", (content, said) => {
  expect(sim("--inputs", inputsFile(content))).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(said),
  });
});

test("an input after the end gets a warning", () => {
  expect(sim("--for", "1s", "--send", '2s counter.rx ADD {"n":1}')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("comes after the end"),
  });
});

test.each([
  [["--jsno"], "did you mean `--json`?"],
  [["--for"], "--for"],
  [["--for", "5"], "write 5s or 5ms"],
  [["--for", "-1s"], "is negative"],
  [["--for", "1,5s"], "write 1.5s"],
  [["--for", "1", "s"], "--for"],
  [["--seed", "-1"], "not a whole number"],
  [["--seed", "1.5"], "not a whole number"],
  [["--system", "desk"], "did you mean `Desk`?"],
  [["--keyframe", "warm"], "no keyframe `warm`"],
  [["--set", "counter.total"], "part.name=VALUE"],
  [["--set", "counter.totl=1"], "did you mean `total`?"],
  [["--set", "counter.total=1.5"], "an int32 cannot hold 1.5"],
  [["--set", "counter.total=3000000000"], "an int32 cannot hold"],
  [["--set", "counter.total="], "expected a value"],
  [["--set", "counter.period=5"], "unit"],
  [["--set", "counter.gains[2]=0"], "from [0] to [1]"],
  [["--set", "counter.state=Idle"], "cannot be set"],
  [["--send", "counter.rx ADD"], "the time, the port and the message"],
  [["--send", "1ms countr.rx ADD"], "did you mean `counter`?"],
  [["--send", "1ms counter.tx ADD"], "is an out port"],
  [["--send", "1ms counter.rx AD"], "no message `AD`"],
  [["--send", "1ms counter.rx ADD {n:1}"], "not valid JSON"],
  [["--send", '1ms counter.rx ADD {"m":1}'], "no field `m`"],
  [["--send", '1ms counter.rx ADD {"n":128}'], "ADD.n must be a whole number from -128 to 127"],
  [["--send", '1ms counter.rx ADD {"why":1}'], "ADD.why must be a string"],
  [["--inputs", "absent.json"], "no such file"],
  [["--html", "counter.arche"], "one of the model's own files"],
  [["another.arche"], "one argument too many"],
])("sim %j is refused", (flags, said) => {
  expect(sim("--json", ...flags)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(said) });
});

test.each([
  [["smi", "counter.arche"], "did you mean `sim`?"],
  [["counter.arche"], "try `archec sim counter.arche`"],
  [["sim"], "file"],
  [["sim", "counter"], "did you mean `counter.arche`?"],
  [["check", "."], "this is a folder"],
])("archec %j is refused", (words, said) => {
  expect(archec(words, here)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(said) });
});

// Exported FMUs in FMPy, and back in archec. Every comparison is exact.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archec, archecOutput, packageArchec, temporaryFolder } from "../support/archec.ts";
import { runNatively } from "../support/page.ts";
import { columnsOf, fmpy } from "./fmpy.ts";
import { BLOCK, standIn, VERSIONS } from "./stand-in.ts";

const F = "```";
const MODEL = `import std.electrical
enum Mode { Idle = 3, Fast = 7 }
message ORDER { count: uint8, mode: Mode, label: string }
message RING {}
table Curve { file: "curve.csv" }

component Clerk {
  param pause: duration = 30ms
  param greeting = "a <b> & \\"c\\""
  in volts: signal
  in desk: data receives ORDER, RING { handler ORDER -> take  handler RING -> ring }
  var orders: int64
  var rings: int32
  var mode: Mode
  var label: string
  var luck: float64
  var seen: float32
  fn take(order: ORDER) ${F}arche orders += 1000 + order.count; mode = order.mode; label = greeting + order.label ${F}
  fn ring() ${F}arche rings += 1; log "ring 100%"; assert rings < 3 ${F}
  fn main() ${F}ts
    const past = new Map<number, number>();
    for (;;) { past.set(past.size, rand()); self.luck = [...past.values()].reduce((a, b) => a + b); await wait(self.pause) }
  ${F}
  states {
    state Low
    state High
    Low -> High when [volts > 2] do ${F}arche seen = Curve(seconds(now())) ${F}
  }
}

system Shop "A <shop>" {
  param scale = 1.0
  part supply: VoltageSource { V: 5 }
  part r: Resistor { R: 100 * scale }
  part c: Capacitor { C: 1e-3 }
  part ground: Ground
  part meter: VoltageSensor
  part clerk: Clerk
  supply.p -- r.p  r.n -- c.p  c.n -- ground.p  supply.n -- ground.p  meter.p -- c.p  meter.n -- ground.p
  meter.y -> clerk.volts
}
`;
const NUMBERS = ["c.v", "clerk.luck", "clerk.seen", "clerk.orders", "clerk.rings"];

function exported(version, flags = [], text = MODEL) {
  const cwd = temporaryFolder({ "m.arche": text, "curve.csv": "x,y\n0,0\n1,0.7\n", "echo.fmu": standIn(2) });
  const said = archecOutput(["gen", "m.arche", "--target", "fmu", "--fmi", `${version}`, ...flags], { cwd });
  const [model, fmu] = [join(cwd, "m.arche"), join(cwd, /^Wrote '?(.*?)'?:/.exec(said)[1])];
  return {
    cwd,
    model,
    fmu,
    script: (...lines) => fmpy("script", fmu, join(cwd, "unpacked 100%"), lines),
    final: (...more) => NUMBERS.map((name) => runNatively(model, ["run", ...more]).final[name]),
  };
}

describe.each(VERSIONS)("FMI %d.0", (version) => {
  const [real, int32, wide] = version === 2 ? ["Real", "Integer", "Real"] : ["Float64", "Int32", "Int64"];

  test("it is valid, and has the model's own names", () => {
    const { problems, variables } = fmpy("describe", exported(version, ["--watch", "c.v,clerk.state,clerk.rings"]).fmu);
    expect(problems).toEqual([]);
    expect(variables).toMatchObject({
      seed: `parameter ${version === 2 ? "Integer" : "UInt64"} 1`,
      scale: `parameter ${real} 1`,
      "clerk.pause": `parameter ${wide} 30000000`,
      "clerk.greeting": 'parameter String a <b> & "c"',
    });
    const having = (causality) => Object.entries(variables).filter(([, text]) => text.startsWith(causality));
    expect(Object.fromEntries([...having("input"), ...having("output")])).toEqual({
      "supply.V": `input ${real} 5`,
      "clerk.desk.count": `input ${version === 2 ? "Integer" : "UInt8"} 0`,
      "clerk.desk.mode": "input Enumeration 3",
      "clerk.desk.label": "input String",
      "clerk.desk.RING": "input Boolean false",
      "c.v": `output ${real}`,
      "clerk.state": "output Enumeration",
      "clerk.rings": `output ${int32}`,
    });
  });

  test.each([
    [{}, []],
    [{ seed: 9, scale: 0.3, "clerk.pause": 7e6, "supply.V": 3 }, ["scale=0.3", "clerk.pause=7ms", "supply.V=3"]],
  ])("FMPy's run with %j is archec's", (start, settings) => {
    const { model, fmu } = exported(version);
    const theirs = fmpy("simulate", fmu, 0.5, 0.01, start);
    const flags = ["--for", "500ms", "--every", "10ms", "--seed", `${start.seed ?? 1}`];
    const ours = columnsOf(model, [
      ...flags,
      "--watch",
      `${NUMBERS},clerk.state`,
      ...settings.flatMap((s) => ["--set", s]),
    ]);
    for (const name of NUMBERS) expect(theirs[name], name).toEqual(ours[name].map(Number));
    expect(theirs["clerk.state"].map((number) => ["(none)", "Low", "High"][number])).toEqual(ours["clerk.state"]);
    expect(new Set(ours["clerk.state"]).size).toBe(2);
  });

  test("inputs are pushes and messages, under any steps, any start time and any rounding", () => {
    const { script, final } = exported(version);
    const { results, log } = script(
      ["a", "start", {}, 1000],
      ["a", "log_events"],
      ["a", "step", 0.1 / 7, 7],
      ["a", "set", { "supply.V": 1.5, "clerk.desk.label": "é", "clerk.desk.count": 2, "clerk.desk.mode": 7 }],
      ["a", "step", 0],
      ["a", "set", { "clerk.desk.count": 2, "clerk.desk.RING": true }],
      ["a", "step", 1e-10, 3],
      ["a", "round_upwards"],
      ["a", "step", 0.25],
      ["a", "get", ...NUMBERS],
      ["a", "get", "clerk.label", "clerk.mode"],
    );
    const order = '100ms clerk.desk ORDER {"count":2,"mode":"Fast","label":"é"}';
    const inputs = ["--push", "100ms supply.V -3.5", "--send", order, "--send", "100ms clerk.desk RING"];
    expect(results).toEqual([final("--for", "350ms", ...inputs), ['a <b> & "c"é', 7]]);
    expect(log).toContain("100.000 ms clerk: log ring 100%");
  });

  test("instances share nothing, and a state comes back, in another process too", () => {
    const { script, final } = exported(version);
    const push = ["--push", "100ms supply.V 1", "--send", '200ms clerk.desk ORDER {"count":5}'];
    const expected = final("--for", "400ms", "--set", "scale=2", "--seed", "4", ...push);
    const { results } = script(
      ["a", "start", { scale: 2, seed: 4 }],
      ["b", "start"],
      ["a", "step", 0.1],
      ["a", "set", { "supply.V": 6 }],
      ["b", "step", 0.15],
      ["a", "step", 0.1],
      ["a", "set", { "clerk.desk.count": 5 }],
      ["a", "save"],
      ["a", "serialize"],
      ["a", "set", { "supply.V": -1 }],
      ["a", "step", 1],
      ["a", "restore"],
      ["b", "step", 0.15],
      ["a", "step", 0.2],
      ["a", "get", ...NUMBERS],
      ["b", "get", ...NUMBERS],
      ["a", "reset"],
      ["a", "start"],
      ["a", "step", 0.3],
      ["a", "get", ...NUMBERS],
    );
    const [bytes, ...values] = results;
    const plain = final("--for", "300ms");
    expect(values).toEqual([expected, plain, plain]);
    const again = script(
      ["c", "deserialize", bytes, 0.2],
      ["c", "serialize"],
      ["c", "step", 0.2],
      ["c", "get", ...NUMBERS],
      ["c", "deserialize", bytes.slice(0, -2), 0],
    );
    expect(again.results).toEqual([bytes, expected, expect.stringContaining("damaged")]);
  });

  test("outputs follow what is set in initialization mode", () => {
    const { results } = exported(version).script(
      ["a", "enter"],
      ["a", "get", "r.i", "clerk.orders"],
      ["a", "set", { scale: 2, "clerk.desk.count": 1 }],
      ["a", "get", "r.i", "clerk.orders"],
      ["a", "leave"],
      ["a", "step", 0.1],
      ["a", "get", "r.R", "clerk.orders"],
    );
    expect(results).toEqual([
      [0.05, 0],
      [0.025, 1001],
      [200, 1001],
    ]);
  });

  test("what it cannot do fails with the reason, and a model's error is logged", () => {
    const ring = [true, false].flatMap((value) => [
      ["a", "set", { "clerk.desk.RING": value }],
      ["a", "step", 0.01],
    ]);
    const { results, log } = exported(version).script(
      ["a", "step", 1],
      ["a", "start"],
      ["a", "set", { scale: 2 }],
      ["a", "set", { "c.v": 2 }],
      ["a", "set", { "clerk.desk.mode": 4 }],
      ["a", "step", -1],
      ...ring,
      ...ring,
      ...ring,
      ["a", "pretend", 5],
      ["a", "step", 1],
      ["b", "start", { "c.C": -1e-9 }],
      ["b", "step", 1],
    );
    const reasons = [
      "before initialization",
      "another `scale`",
      "no input",
      "a value of Mode",
      "-1 s",
      "is at 0.06 s",
      "an error ended the run",
    ];
    expect(results).toEqual(reasons.map((reason) => expect.stringMatching(new RegExp(`^failed: .*${reason}`))));
    expect(log).toContainEqual(expect.stringMatching(/^40.000 ms clerk: error: /));
  });

  test("it imports back", () => {
    const { cwd, final } = exported(version);
    const outer = `fmu Shop { file: "out/fmu/Shop.fmu"  step: 10ms }
system Street { part shop[2]: Shop { scale: index + 1, seed: 5, clerk.pause: 20000000 } }`;
    writeFileSync(join(cwd, "outer.arche"), outer);
    const flags = [
      "run",
      "--for",
      "300ms",
      "--push",
      "50ms shop[1].supply.V 2",
      "--push",
      "70ms shop[1].clerk.desk.RING 1",
    ];
    const street = runNatively(join(cwd, "outer.arche"), flags).final;
    const common = ["--for", "300ms", "--seed", "5", "--set", "clerk.pause=20ms"];
    expect([0, 1].map((index) => NUMBERS.map((name) => street[`shop[${index}].${name}`]))).toEqual([
      final(...common),
      final(...common, "--set", "scale=2", "--push", "50ms supply.V 2", "--send", "70ms clerk.desk RING"),
    ]);
  });

  test.each([
    ["raft", 2, 0.125],
    ["car-can", 1, 0.0625],
    ["pmsm-drive", 1 / 64, 1 / 512],
    ["lift", 16, 1],
  ])("the example %s", (name, stop, step) => {
    const [model, out] = [`examples/${name}.arche`, temporaryFolder()];
    const said = archecOutput(["gen", model, "--target", "fmu", "--fmi", `${version}`, "--out", out]);
    const fmu = /^Wrote '(.*?)':/.exec(said)[1];
    const { problems, variables } = fmpy("describe", fmu);
    expect(problems).toEqual([]);
    const { time: _, ...theirs } = fmpy("simulate", fmu, stop, step);
    const names = Object.keys(theirs).filter((each) => !/Enumeration|Boolean/.test(variables[each]));
    const ours = columnsOf(model, ["--for", `${stop}s`, "--every", `${step}s`, "--watch", `${names}`]);
    expect(names.length).toBeGreaterThan(0);
    for (const each of names) expect(theirs[each], each).toEqual(ours[each].map(Number));
  });

  test("a param of each type reaches the run", () => {
    const text = `enum Mode { Idle = 3, Fast = 7 }
record Pose { x: float32, on: bool }
component C {
  param mode = Mode.Idle  param pose: Pose  param small: int8[2]  param text = ""  param top = 1.0  param big: uint64
  fn main() ${F}arche log "{mode} {pose} {small} {text} {top} {big}" ${F}
}
system S { part c: C }`;
    const values = {
      mode: 7,
      "pose.x": 0.1,
      "pose.on": true,
      "small[1]": -128,
      text: 'a "{b}"',
      top: -1e21,
      big: 2 ** 40,
    };
    const start = Object.fromEntries(Object.entries(values).map(([name, value]) => [`c.${name}`, value]));
    const { log } = exported(version, [], text).script(["a", "log_events"], ["a", "start", start]);
    expect(log).toEqual([
      '0.000 ms c: log Fast {"x":0.10000000149011612,"on":true} [0,-128] a "{b}" -1e+21 1099511627776',
    ]);
  });

  test("odd names and no outputs are valid too", () => {
    const text =
      "component Ä { param m: int8[2][2]  param q: list<int8, 2> }\nsystem Größe { param seed = 2  param time = 1.5  part ä: Ä }";
    const { problems, variables } = fmpy("describe", exported(version, [], text).fmu);
    expect(problems).toEqual([]);
    expect(Object.keys(variables).slice(0, 5)).toEqual([
      "simulation.time",
      "simulation.seed",
      "seed",
      "time",
      "ä.m[0][0]",
    ]);
  });
});

test("one model gives the same bytes each time", () => {
  expect(readFileSync(exported(3).fmu).equals(readFileSync(exported(3).fmu))).toBe(true);
});

test("a system beside one that has an FMU can be exported, and takes its params", () => {
  const text = `${MODEL}${BLOCK}system Rig { part m: Echo }`;
  const { cwd, script, final } = exported(2, ["--system", "Shop"], text);
  const { results } = script(["a", "start", { scale: 3 }], ["a", "step", 0.1], ["a", "get", ...NUMBERS]);
  expect(results).toEqual([final("--for", "100ms", "--set", "scale=3")]);
  expect(archec(["gen", "m.arche", "--target", "fmu", "--system", "Rig"], { cwd }).stderr).toContain(
    "cannot hold another",
  );
});

test.each([
  [["--target", "fmu", "--watch", "mass.z"], "--watch: `mass` has no `z`"],
  [["--target", "fmu", "--fmi", "1"], "there are 2 and 3"],
  [["--target", "mujoco", "--fmi", "2"], "go with --target fmu"],
  [["--target", "fmu"], "use the native archec", packageArchec],
])("gen %j is refused", (flags, why, program = undefined) => {
  const args = ["gen", "examples/mass-on-a-spring.arche", ...flags, "--out", temporaryFolder()];
  expect(archec(args, { program })).toMatchObject({ status: 2, stderr: expect.stringContaining(why) });
});

// When values cross to an FMU and back, and what else goes with one in a run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archec, archecOutput, packageArchec, temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { runNatively, usePages } from "../support/page.ts";
import { BLOCK, standIn, VERSIONS } from "./stand-in.ts";

const F = "```";
const openPage = usePages();
const openFile = useBrowser();

function folderOf(model, version = 2) {
  return temporaryFolder({ "echo.fmu": standIn(version), "m.arche": BLOCK + model });
}

function run(model, flags, version = 2) {
  return runNatively(join(folderOf(model, version), "m.arche"), ["run", ...flags]);
}

const textsOf = ({ events }, kind) => events.filter((event) => event.kind === kind).map(({ text }) => text);

const SAMPLER = `component Sampler {
  in y: signal
  in t: signal
  out u: signal
  var count = 0.0
  equations { u = count }
  fn main() ${F}arche loop { count += 1; log "{now() / 1ms} {round(t * 1000)} {y}"; wait 10ms } ${F}
  states { state Low  state High  Low -> High when [y > 25] }
}
system S {
  part c: Sampler
  part m: Echo { amp.gain: 10 }
  c.u -> m.u
  m.y -> c.y
  m.clock.t -> c.t
}
`;

describe.each(VERSIONS)("FMI %d.0", (version) => {
  test("a controller reads the outputs of its own time, and what it writes acts in the very next step", () => {
    const result = run(SAMPLER, ["--for", "35ms"], version);
    expect(textsOf(result, "log")).toEqual(["0 0 0", "10 10 10", "20 20 20", "30 30 30"]);
    expect(result.events.filter(({ to }) => to === "High")).toMatchObject([{ t: 30e6 }]);
    expect(result.final["m.x"]).toBeCloseTo((1 + 2 + 3) * 0.01, 15);
    expect(result.notSimulated).toEqual([]);
  });

  test("integers, Booleans, start values, pushes and resources", () => {
    const flags = ["--for", "20ms", "--push", "10ms m.u 3", "--push", "0s m.on 0.5", "--set", "m.n[1]=-2.6"];
    expect(run("system S { part m: Echo { x: 5 } }", flags, version).final).toMatchObject({
      "m.x": 5.03,
      "m.twice": -6,
      "m.not_on": 0,
      "m.stored": 42.5,
    });
  });

  test("parts of one FMU share nothing, and the first values pass down a chain of them", () => {
    const chain = `system S {
      part m[4]: Echo { amp.gain: index + 2, u: 1 }
      for i in 0..3 { m[i].y -> m[i + 1].u }
    }`;
    expect(run(chain, ["--for", "0s"], version).final["m[3].y"]).toBe(120);
    // After that, a change takes a step for each.
    const at = (time) => run(chain, ["--for", time, "--push", "0s m[0].u 1"], version).final["m[3].y"];
    expect([at("39ms"), at("40ms")]).toEqual([120, 240]);
  });

  test("one that ends its simulation keeps its outputs, and says so", () => {
    const result = run('system S { part m: Echo { mishap: "end", at: 0.02 } }', ["--for", "1s"], version);
    expect(result).toMatchObject({ end: 1e9, final: { "m.clock.t": 0.02 } });
    expect(result.events).toMatchObject([{ t: 20e6, kind: "note", text: expect.stringContaining("keep their last") }]);
  });
});

test("an array of FMI 3.0 is a signal for each element, or one param", () => {
  const model = "system S { part m: Echo { A: [[1, 2], [3, 4]], pair[0]: 0.1, pair[1]: 10 } }";
  expect(run(model, ["--for", "10ms"], 3).final).toMatchObject({
    "m.product[0]": Math.fround(0.1) + 20,
    "m.product[1]": 3 * Math.fround(0.1) + 40,
  });
});

test("FMUs of both versions, each at its own step, beside a network", () => {
  const model = `fmu Slow { file: "slow.fmu" }
component Ramp { out y: signal  in held: signal  quantity area: float64  equations { y = time; der(area) = held } }
system S {
  part ramp: Ramp
  part fast: Echo
  part slow: Slow
  ramp.y -> fast.u
  ramp.y -> slow.u
  slow.y -> ramp.held
}`;
  const cwd = temporaryFolder({ "echo.fmu": standIn(2), "slow.fmu": standIn(3), "m.arche": BLOCK + model });
  const { final } = runNatively(join(cwd, "m.arche"), ["run", "--for", "2s"]);
  // Sums of rectangles. The slow one has its description's step of 0.5 s, and gives each sample back a step later.
  expect(final["fast.x"]).toBeCloseTo(2 - 0.01, 12);
  expect(final["slow.x"]).toBeCloseTo(1.5, 12);
  expect(final["ramp.area"]).toBeCloseTo(0.5 * (0.5 + 1), 12);
});

test("beside a plant", () => {
  const plant = `import json, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "stop": break
    reading = {"from": "probe.out", "msg": "V", "payload": {"v": request.get("until", 0) / 1e6}}
    print(json.dumps({"period": 5000000, "sensors": ["probe.out"], "messages": [reading]}), flush=True)`;
  const model = `message V { v: float64 }
sensor Probe { out out: data sends V }
component Hold {
  in rx: data receives V { on-receive ${F}arche held = v ${F} }
  out y: signal
  var held = 0.0
  equations { y = held }
}
system S { part probe: Probe  part hold: Hold  part m: Echo  probe.out -> hold.rx  hold.y -> m.u }`;
  const cwd = temporaryFolder({ "echo.fmu": standIn(2), "m.arche": BLOCK + model, "plant.py": plant });
  const { final } = runNatively(join(cwd, "m.arche"), ["run", "--for", "30ms", "--plant", join(cwd, "plant.py")]);
  expect([final["hold.held"], final["m.y"]]).toEqual([30, 20]);
});

test("a start that the model has assumed wrongly gets a note, and the cure removes it", () => {
  const model = `component Lag { in u: signal  quantity v: float64  equations { der(v) = u - v }  initial equations { v = u } }
system S { part m: Echo  part lag: Lag  m.stored -> lag.u }`;
  expect(textsOf(run(model, ["--for", "0s"]), "note")).toEqual([expect.stringContaining("`{ stored: 42.5 }`")]);
  const cured = run(model.replace("Echo", "Echo { stored: 42.5 }"), ["--for", "0s"]);
  expect([cured.events, cured.final["lag.v"]]).toEqual([[], 42.5]);
});

test("first values that never settle get a note", () => {
  const result = run("system S { part m: Echo  m.not_on -> m.on }", ["--for", "0s"]);
  expect(textsOf(result, "note")).toEqual([expect.stringContaining("do not settle")]);
});

const PLAN = `test-plan P {
  case Plain { at 30ms expect m.y == 30 and m.clock.t > 0.029 }
  case Doubled { set m.amp.gain = 20
    at 30ms expect m.y == 60 }
  case Pushed { at 10ms do push(m.n[1], 4)
    from 20ms to 50ms expect always: m.twice == 8 }
  case Fails { from 0s to 1s expect always: m.y < 45 }
}`;

test("each case and seed has FMUs of its own, on any thread", () => {
  const cwd = folderOf(SAMPLER + PLAN);
  const { status, stdout } = archec(["test", "m.arche", "--seeds", "1..6", "--jobs", "3", "--why"], { cwd });
  expect(stdout).toMatch(/✓ P Plain.*\n✓ P Doubled.*\n✓ P Pushed.*\n✗ P Fails/);
  expect(stdout).toContain("at 50.000 ms");
  expect(stdout).toMatch(/m.y = 50 \(#(\d+)\).*#\1 +50.000 ms +a reading at m/s);
  expect(status).toBe(1);
});

test("a failure shrinks to the push that caused it", () => {
  const cwd = folderOf("system S { part m: Echo  invariant Low: m.y < 5 }");
  const pushes = ["10ms m.n[1] 1", "20ms m.u 7", "30ms m.on 1"].flatMap((push) => ["--push", push]);
  expect(archec(["run", "m.arche", "--for", "50ms", ...pushes, "--shrink", "least.json"], { cwd }).status).toBe(1);
  expect(JSON.parse(readFileSync(join(cwd, "least.json"), "utf8")).inputs).toMatchObject([{ name: "m.u", amount: 7 }]);
});

test("a sweep", () => {
  const flags = ["--for", "10ms", "--sweep", "m.amp.gain=2,3", "--watch", "m.y", "--csv", "-"];
  expect(archecOutput(["run", "m.arche", ...flags], { cwd: folderOf(SAMPLER) })).toMatch(/\n2,.*\b2\b.*\n3,.*\b3\b/);
});

test.each([
  ["sim", undefined],
  ["run", packageArchec],
])("under %s, where no FMU is loaded, its part is listed", (command, program) => {
  const options = { cwd: folderOf(SAMPLER), program };
  const { notSimulated, final } = JSON.parse(archecOutput([command, "m.arche", "--for", "1s", "--json"], options));
  expect(notSimulated).toEqual([{ at: "m.arche:1:1", text: expect.stringMatching(/Echo, so the outputs of m keep/) }]);
  expect(final["m.y"]).toBe(0);
});

test("the page replays the run, with its failure, and gives the same wherever it has been", async () => {
  const cwd = folderOf(SAMPLER.replace("amp.gain: 10", 'amp.gain: 10, mishap: "crash", at: 0.5'));
  const [model, flags] = [join(cwd, "m.arche"), ["run", "--for", "490ms"]];
  const native = runNatively(model, flags);
  const { page } = await openPage(model, flags);
  expect(await page.evaluate("archeSim.seek(490e6), archeSim.trace")).toEqual(native.events);
  const valuesAt = (time) => page.evaluate(`archeSim.seek(${time}), [archeSim.get("c.y"), archeSim.get("m.u")]`);
  expect([await valuesAt(20e6 - 1), await valuesAt(20e6), await valuesAt(0)]).toEqual([
    [10, 2],
    [20, 3],
    [0, 1],
  ]);

  expect(archec(["run", model, "--html", join(cwd, "failed.html")]).status).toBe(1);
  const { page: failed } = await openFile(join(cwd, "failed.html"));
  await failed.waitForFunction("window.archeSim");
  expect(await failed.evaluate("archeSim.seek(500e6), archeSim.trace")).toEqual(runNatively(model, ["run"]).events);
});

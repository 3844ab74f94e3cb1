// The generated bridge on Python's MuJoCo, and the built-in one, against closed forms and the engine's own devices.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { environment } from "../../tools/dev/setup/environments.mjs";
import { archec, archecOutput, packageArchec, root, temporaryFolder } from "../support/archec.ts";
import { bench, files } from "./bench.ts";
import { simulate } from "./support.ts";

const bridge = "out/mujoco/plant_bridge.py";
let env: { ARCHE_PYTHON: string };
beforeAll(async () => {
  env = { ARCHE_PYTHON: join(await environment("mujoco"), "bin", "python3") };
});

function generate(model: string): string {
  const cwd = temporaryFolder({ ...files, "bench.arche": model });
  archecOutput(["gen", "bench.arche", "--target", "mujoco"], { cwd });
  return cwd;
}

const near = (value: number) => expect.closeTo(value, 12);
const push = (time: string, force: number) => ["--send", `${time} motor.cmd FORCE {"f":${force}}`];

const joints = bench({
  message:
    "turn: float64[4]  spin: float64  drift: float64[3]  swing: float64  moved: bool  sky: float64 { range: 0..2 }",
  sensing: "noise: { sky: 0.5 }",
  plant: `period: 100ms
      probe.out.turn <- "turn"  probe.out.spin <- "spin"[2]  probe.out.drift <- "drift"
      probe.out.swing <- "swing"  probe.out.moved <- "swing"  probe.out.sky <- "sky"`,
  more: `keyframe thrown {
      plant.socket.position = [0, 2, 0, 0]  plant.socket.velocity = [0, 0, 3]
      plant.stone.position = [1, 2, 3, 1, 0, 0, 0]  plant.stone.velocity = [10, 0, 0, 0, 0, 0]
      plant["the-hinge"].position = 0.8  plant["the-hinge"].velocity = -1
    }`,
});
const thrown = { turn: [0, 1, 0, 0], spin: 3, drift: [1, 2, 3], swing: 0.8, moved: true, sky: 2 };

const PLANTS = [
  { name: "the bridge", plant: ["--plant", bridge], program: undefined },
  { name: "the built-in MuJoCo", plant: ["--mujoco"], program: packageArchec },
];

describe.each(PLANTS)("$name", ({ plant, program }) => {
  function run(model: string, flags: string[] = [], cwd = generate(model)) {
    const result = simulate(["bench.arche", ...plant, ...flags], { cwd, env, program });
    const said = [result.stderr, ...result.events.map((e) => e.text)].join("\n");
    return { ...result, cwd, said, readings: result.events.filter((e) => e.kind === "input").map((e) => e.payload) };
  }

  const speedAndThrust = 'period: 4ms  probe.out.x <- "speed"  motor.cmd.f -> "thrust"';

  test.each([
    ["0s", 0.004],
    ["1ms", 0.003],
    ["1001us", 0.002],
    ["3500us", 0],
  ])("applies a command of %s from its next step, and reads a sensor that is not stale", (time, speed) => {
    const { readings } = run(bench({ plant: speedAndThrust }), ["--for", "8ms", ...push(time, 1)]);
    expect(readings.map(({ x }) => x)).toEqual([0, speed, speed + 0.004].map(near));
  });

  test("shortens a timestep that does not divide the period", () => {
    const model = bench({ plant: speedAndThrust.replace("4ms", "2500us") });
    const { readings, said } = run(model, ["--for", "5ms", ...push("0s", 1)]);
    expect(readings.map(({ x }) => x)).toEqual([0, 0.0025, 0.005].map(near));
    expect(said).toContain("steps are shortened");
  });

  test("gives an actuator the output that the engine would, from a keyframe's settled command", () => {
    const model = bench({
      response: "gain: 2  lag: 5ms  force-range: -4..5",
      plant: 'period: 2ms  probe.out.x <- "force"  motor.cmd.f -> "thrust"',
      more: "keyframe pulling { motor.cmd.f = 1 }",
    });
    const flags = ["--for", "40ms", "--keyframe", "pulling", ...push("2300us", 50), ...push("17700us", -2.5)];
    const { readings, cwd } = run(model, flags);
    const series = ["--csv", "-", "--every", "2ms", "--watch", "motor.cmd.f.output"];
    const rows = archecOutput(["sim", "bench.arche", ...flags, ...series], { cwd })
      .trim()
      .split("\n")
      .slice(1);
    const outputs = rows.map((row) => Number(row.split(",")[1]));
    expect(outputs).toEqual(expect.arrayContaining([2, 5, -4]));
    expect(readings.map(({ x }) => x)).toEqual(outputs.map(near));
  });

  describe("under an MJCF key that has a ctrl", () => {
    const model = (setting = "") =>
      bench({
        response: "gain: 0.3  lag: 5ms",
        plant: 'period: 2ms  probe.out.x <- "force"  probe.out.place <- "place"  motor.cmd.f -> "thrust"',
        message: "x: float64  place: float64",
        more: `keyframe home { ${setting} }`,
      });
    const home = ["--for", "4ms", "--keyframe", "home"];

    test("moves exactly as MuJoCo alone does", () => {
      const { readings, cwd } = run(model(), home);
      const alone = `import mujoco
model = mujoco.MjModel.from_xml_path("world/bench.xml")
data = mujoco.MjData(model)
mujoco.mj_resetDataKeyframe(model, data, 0)
mujoco.mj_step(model, data, 4)
print(data.qpos[0])`;
      const place = Number(execFileSync(env.ARCHE_PYTHON, ["-c", alone], { cwd, encoding: "utf8" }));
      expect(place).toBeGreaterThan(0);
      expect(readings.at(-1)).toEqual({ x: 0.7, place });
    });

    test("lags from that ctrl towards the first command", () => {
      const { readings } = run(model(), [...home, ...push("2ms", 0)]);
      expect(readings.map(({ x }) => x)).toEqual([0.7, 0.7, 0.7 * Math.exp(-2 / 5)].map(near));
    });

    test.each([
      ["motor.cmd.f = 0", [], 0],
      ["motor.cmd.f = 1", [], 0.3],
      ["", ["--set", "motor.cmd.f=0"], 0],
    ])("gives way to the model's own `%s` %j", (setting, flags, force) => {
      expect(run(model(setting), [...home, ...flags]).readings.map(({ x }) => x)).toEqual([force, force, force]);
    });
  });

  test("draws the noise that the engine would, under a setting made after it was written", () => {
    const message = `x: float64  fine: float32  coarse: float64 { range: -0.7..0.7  resolution: 0.1 }
      counts: uint8  inner: float64[2]`;
    const model = bench({ message, sensing: "noise: level  period: 2ms", plant: 'probe.out.x <- "place"' });
    const flags = ["--for", "100ms", "--seed", "18446744073709551557", "--set", "probe.level=0.8"];
    const { readings, cwd } = run(model, flags);
    const byItself = "fn main() ```arche loop { send out READING {}; wait 2ms } ``` param level";
    writeFileSync(join(cwd, "alone.arche"), model.replace("param level", byItself));
    const expected = simulate(["alone.arche", ...flags], { cwd }).events.map((event) => event.payload);
    expect(expected.map(({ coarse }) => coarse)).toEqual(expect.arrayContaining([-0.7, 0.3, 0.7]));
    expect(readings).toEqual(expected.map((each) => ({ ...each, x: near(each.x), inner: each.inner.map(near) })));
  });

  test.each([1, -1])("keeps a reading of %i times 7 inside its range after rounding", (sign) => {
    const model = bench({
      message: "x: float64 { range: -5..5  resolution: 0.3 }  narrow: float32 { range: -0.1..0.1 }",
      plant: 'probe.out.x <- "place"  probe.out.narrow <- "place"',
      more: `keyframe far { plant.rail.position = ${7 * sign} }`,
    });
    const { readings } = run(model, ["--for", "0s", "--keyframe", "far"]);
    expect(readings).toEqual([{ x: 5 * sign, narrow: (Math.fround(0.1) - 2 ** -27) * sign }]);
  });

  test("starts hinge, ball and free joints from a keyframe, and a ray that hits nothing reads the top", () => {
    const { readings } = run(joints, ["--for", "100ms", "--keyframe", "thrown"]);
    expect(readings[0]).toEqual(thrown);
    expect(readings[1]).toMatchObject({ drift: [2, 2, 3].map(near), swing: near(0.7), sky: 2 });
  });

  test.each([
    [
      'probe.out.x <- "sped"',
      "",
      'bench.arche:7:29: bench.xml has no sensor "sped"; its sensors are place, speed, force',
    ],
    ['motor.cmd.f -> "jet"', "", 'no actuator "jet"; its actuators are thrust'],
    ['probe.out.x <- "spin"', "", '"spin" has 3 number(s), but the field has 1'],
    ['probe.out.x <- "spin"[3]', "", "so it has no [3]"],
    ["", "plant.knee.position = 1", 'no joint "knee"; its joints are rail, socket, the-hinge, stone'],
    ["", "plant.socket.position = 1", "a ball joint, so its position takes 4 number(s), not 1"],
    ["", "plant.rail.velocity = 1e12", "simulation is unstable"],
  ])("explains %s%s", (plant, setting, text) => {
    const { status, said } = run(bench({ plant, more: `keyframe k { ${setting} }` }), ["--keyframe", "k"]);
    expect(said).toContain(text);
    expect(status).toBe(1);
  });
});

describe("the bridge alone", () => {
  test("serves a client that sends no bindings, from any folder", () => {
    const input = '{"op":"start","format":1,"seed":1,"keyframe":"thrown"}\n{"op":"stop"}\n';
    const answer = execFileSync(env.ARCHE_PYTHON, [join(generate(joints), bridge)], { input, encoding: "utf8" });
    const messages = [{ from: "probe.out", msg: "READING", payload: thrown }];
    expect(JSON.parse(answer)).toEqual({ period: 1e8, sensors: ["probe.out"], actuators: [], messages });
  });

  test("says how to install a missing mujoco module", () => {
    // -S leaves out every installed package.
    const plant = `"$ARCHE_PYTHON" -S ${bridge}`;
    const { status, stderr } = simulate(["bench.arche", "--plant", plant], { cwd: generate(joints), env });
    expect(stderr).toMatch(/cannot import mujoco.*-m pip install mujoco/);
    expect(status).toBe(1);
  });

  test.each([
    [joints.replace("world/bench.xml", "world/bnch.xml"), "did you mean `bench.xml`?"],
    ["system S {}", "has no MuJoCo plant"],
  ])("is not written for a model without its MJCF", (model, text) => {
    const cwd = temporaryFolder({ ...files, "bench.arche": model });
    const { status, stderr } = archec(["gen", "bench.arche", "--target", "mujoco"], { cwd });
    expect(stderr).toContain(text);
    expect(status).toBe(2);
  });
});

describe("the examples", () => {
  /** What each plant gives for the same command. */
  function onBoth(example: string, flags: string[]) {
    const [model, cwd] = [join(root, "examples", example), temporaryFolder()];
    const system = example.startsWith("rover") ? ["--system", "InMujoco"] : [];
    archecOutput(["gen", model, ...system, "--target", "mujoco"], { cwd });
    return PLANTS.map(({ plant, program }) => simulate([model, ...system, ...plant, ...flags], { cwd, env, program }));
  }

  function expectVerdicts(example: string, flags: string[], verdicts: string[]) {
    const both = onBoth(example, ["--test", ...flags]).map(({ cases }) => cases.map((each) => each.verdict));
    expect(both).toEqual([verdicts, verdicts]);
  }

  test.each([
    ["arm/main.arche", 4, "controller.gain=-30", "TC-ARM-REACH"],
    ["arm/python.arche", 4, "controller.gain=-30", "TC-ARM-REACH"],
    ["arm/typescript.arche", 4, "controller.gain=-30", "TC-ARM-REACH"],
    ["wall-avoider/main.arche", 3, "pilot.too_near=0", "TC-ROOM-TURN"],
    ["rover/main.arche", 4, "rover.pilot.cruise=1", "TC-ROVER-SIDE"],
    ["cart-pole/main.arche", 3, "controller.pump=0.5", "TC-POLE-RAISE"],
  ])("%s passes its %i cases on both, and under %s fails %s on both", (example, count, setting, failing) => {
    expectVerdicts(example, [], Array(count).fill("pass"));
    expectVerdicts(example, ["--set", setting, "--case", failing], ["fail"]);
  });

  test.each([
    ["arm", "hanging"],
    ["wall-avoider", "cornered"],
    ["rover", "near_wall"],
    ["cart-pole", "whirling"],
  ])("%s has the same first second on both, to 1e-6, also from %s", (example, keyframe) => {
    for (const flags of [[], ["--keyframe", keyframe]]) {
      const [python, builtIn] = onBoth(`${example}/main.arche`, ["--for", "1s", ...flags]);
      // This many digits allow half of 1e-6.
      const nearly = (_: string, value: unknown) => (typeof value === "number" ? expect.closeTo(value, 6) : value);
      expect(python.events.filter(({ kind }) => kind === "input").length).toBeGreaterThan(100);
      expect(builtIn.events).toEqual(JSON.parse(JSON.stringify(python.events), nearly));
    }
  });
});

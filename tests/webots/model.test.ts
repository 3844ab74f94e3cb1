// A model as a robot's controller, and Webots as a model's plant.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { environment } from "../../tools/dev/setup/environments.mjs";
import { simulate } from "../plants/support.ts";
import { archec, archecOutput, temporaryFolder, temporaryModel } from "../support/archec.ts";
import {
  bridgePath,
  type Child,
  expectAtRest,
  joint,
  ordersOf,
  rover,
  runBridge,
  standIn,
  startBridge,
  worldWith,
} from "./bridge.ts";
import { Bus, clock, Producer } from "./bus.ts";

interface Event {
  t: number;
  kind: string;
  from: string;
  payload: Record<string, number>;
}

const asPlant = (model: string) => ["--plant", `'${bridgePath}' --model '${model}' --plant`];
const resultOf = (bridge: Child) => JSON.parse(bridge.out.join("\n"));
const inputsOf = (result: { events: Event[] }) => result.events.filter((event) => event.kind === "input");
const fence = "```";

/** A system whose actuator takes ORDER and whose sensor sends SEEN. `main` may send to the one. */
function rig({ order = "v: float64", drive = "", seen = "v: float64", sense = "", main = "", plant = "", more = "" }) {
  return temporaryModel(`message ORDER { ${order} }
    message SEEN { ${seen} }
    sensor Sense { param level: float64 = 0  out o: data sends SEEN { ${sense} } }
    actuator Act { param level: float64 = 1  in i: data receives ORDER { ${drive} } }
    component Mind { in i: data receives SEEN  out o: data sends ORDER  fn main() ${fence}arche ${main} ${fence} }
    system Rig {
      part s: Sense  part a: Act  part mind: Mind
      s.o -> mind.i  mind.o -> a.i
      plant webots { ${plant} }
      ${more}
    }`);
}

describe("the rover", () => {
  test.each(["", "used=300 chatter=1"])(
    "passes its test plan through archec sim --plant, in a world with `%s`",
    (script) => {
      const result = simulate([rover.model, "--test", ...asPlant(rover.model)], { env: standIn(rover.world, script) });
      expect(result).toMatchObject({ status: 0, passed: 4, failed: 0 });
      expect(result.stderr.match(/end turning 0 /g)).toHaveLength(4);
    },
  );

  test("fails it when the world's wheels are larger than it thinks", () => {
    const world = readFileSync(rover.world, "utf8").replace("radius 0.04", "radius 0.05");
    const env = standIn(join(temporaryFolder({ "large.wbt": world }), "large.wbt"));
    const result = simulate([rover.model, "--test", "--case", "TC-ROVER-SIDE", ...asPlant(rover.model)], { env });
    expect(result).toMatchObject({ status: 1, cases: [{ verdict: "fail" }] });
  });

  test("passes the same plan in MuJoCo", async () => {
    const env = { ARCHE_PYTHON: join(await environment("mujoco"), "bin", "python3") };
    const [out, system] = [temporaryFolder(), ["--system", "InMujoco"]];
    archecOutput(["gen", rover.model, ...system, "--target", "mujoco", "--out", out]);
    const result = simulate([rover.model, ...system, "--test", "--plant", join(out, "mujoco/plant_bridge.py")], {
      env,
    });
    expect(result).toMatchObject({ status: 0, passed: 4, failed: 0 });
  });

  test("has the same trace as a controller as through the protocol", async () => {
    const flags = ["--for", "4s", "--seed", "7", "--keyframe", "near_wall"];
    const bridge = await runBridge(["--model", rover.model, ...flags], standIn(rover.world));
    const trace = archecOutput(["sim", rover.model, ...flags, ...asPlant(rover.model)], { env: standIn(rover.world) });
    expect(trace).toMatch(/Straight.*Waiting/);
    expect(bridge.out).toEqual(trace.trimEnd().split("\n"));
  });

  test("has a world that names no sound for Webots to download, as a bare motor does", async () => {
    const flags = ["--model", rover.model, "--for", "0s"];
    expect((await runBridge(flags, standIn(rover.world))).log).not.toContain("stand-in: download");
    const bare = await runBridge(["--model", rig({}), "--for", "0s"], standIn(worldWith(joint("j"))));
    expect(bare.log).toContain("stand-in: download RotationalMotor sound");
  });

  test("starts a new run when the world is reset", async () => {
    const bridge = await runBridge(["--model", rover.model], standIn(rover.world, "reset=101 quit=202"));
    const half = bridge.out.length / 2;
    expect(half).toBeGreaterThan(200);
    expect(bridge.out.slice(half)).toEqual(bridge.out.slice(0, half));
    expect(bridge.log).toContain("the world was reset, which starts a new run");
  });

  test("is parked by SIGTERM, and the status is 0", async () => {
    const bridge = startBridge(["--model", rover.model, "--json"], standIn(rover.world, "pace=2000"));
    await bridge.says("motor left_wheel.motor velocity 6");
    bridge.process.kill("SIGTERM");
    expect(await bridge.status).toBe(0);
    expect(resultOf(bridge).final["rover.pilot.state"]).toBe("Straight");
    expectAtRest(bridge);
  });

  test("is parked when whoever reads its trace goes", async () => {
    const bridge = startBridge(["--model", rover.model], standIn(rover.world, "pace=2000"));
    await bridge.says("motor left_wheel.motor velocity 6");
    bridge.process.stdout.destroy();
    expect(await bridge.status).toBe(0);
    expectAtRest(bridge);
  });

  test("on a bus publishes its readings, presence and clock, and drive cannot move it", async () => {
    const flags = ["--model", rover.model, "--for", "1s"];
    const alone = await runBridge(flags, standIn(rover.world));
    const bus = await Bus.start();
    new Producer(bus).ready().command({ left_wheel: { Velocity: -9 } });
    const bridge = await runBridge([...flags, ...bus.flags(rover.folder)], standIn(rover.world, "pace=3000"));
    const messages = await bus.messages(100);
    expect(bridge.out).toEqual(alone.out);
    expect(ordersOf(bridge, "left_wheel.motor")).toEqual(ordersOf(alone, "left_wheel.motor"));
    expect(messages.filter((message) => message.topic === clock)).toHaveLength(100);
    const encoder = messages.findLast((message) => message.topic.startsWith("left_wheel/encoder"));
    expect(encoder?.payload.velocity_radps).toBeCloseTo(7, 0);
    expect(bus.leases("alive").map((lease) => lease.participant)).toContain("left_wheel");
  });
});

describe("an actuator", () => {
  test("is clamped, lagged from the command's arrival, amplified and limited, at each of Webots' steps", async () => {
    const model = rig({
      order: "v: float64 { range: -2..2 }",
      drive: "lag: 20ms  gain: 3  force-range: -5..5",
      main: "wait 15ms; send o ORDER { v: 50 }",
      plant: 'period: 40ms  a.i.v -> "j.motor"',
    });
    const bridge = await runBridge(["--model", model, "--for", "80ms"], standIn(worldWith(joint("j"), { step: 10 })));
    const orders = [...bridge.log.matchAll(/velocity (\S+) at (\d+)/g)].map(([, speed, at]) => [
      Number(at),
      Number(speed),
    ]);
    const lagged = [20, 30, 40, 50].map((at) => [at, expect.closeTo(6 * (1 - Math.exp((15 - at) / 20)), 4)]);
    expect(orders).toEqual([[0, 0], ...lagged, [60, 5], [80, 0]]);
  });

  test("drives a position, a torque or an LED when its binding says so, from a keyframe's command on", async () => {
    const model = rig({
      order: "p: float64, t: float32, lit: bool",
      main: "wait 16ms; send o ORDER { p: 1.5, t: -0.25, lit: true }",
      plant: 'a.i.p -> "p.motor".position  a.i.t -> "t.motor".torque  a.i.lit -> "lamp"',
      more: "keyframe bent { a.i.p = 0.5 }",
    });
    const world = worldWith(`${joint("p")} ${joint("t")} LED { name "lamp" }`);
    const bridge = await runBridge(["--model", model, "--for", "32ms", "--keyframe", "bent"], standIn(world));
    expect(ordersOf(bridge, "p.motor")).toEqual(["position 0.5", "position 1.5", "velocity 0"]);
    expect(ordersOf(bridge, "t.motor")).toEqual(["torque 0", "torque -0.25", "torque 0"]);
    expect(bridge.err).toContain("stand-in: led lamp 1");
  });

  test("that is sent NaN ends the run with the motor stopped", async () => {
    const model = rig({
      main: "send o ORDER { v: 2 }; wait 32ms; send o ORDER { v: sqrt(-1) }",
      plant: 'a.i.v -> "j.motor"',
    });
    const bridge = await runBridge(["--model", model], standIn(worldWith(joint("j"))), 1);
    expect(bridge.log).toContain("the plant cannot drive `j.motor` with NaN, from a.i.v");
    expect(ordersOf(bridge, "j.motor")).toEqual(["velocity 2", "velocity 0"]);
  });
});

describe("a sensor", () => {
  test("has the noise that the engine gives the same values with no plant", async () => {
    const seen = "v: float64 { range: 0..0.4  resolution: 0.01 }, unbound: float32";
    const model = rig({ seen, sense: "noise: 0.1", plant: 's.o.v <- "height"' });
    const bridge = await runBridge(
      ["--model", model, "--for", "320ms", "--seed", "5", "--json"],
      standIn(worldWith('Altimeter { name "height" }')),
    );
    const alone = temporaryModel(`message SEEN { ${seen} }
      sensor Sense { out o: data sends SEEN { noise: 0.1 }  fn main() ${fence}arche for i in 0..20 { send o SEEN { v: 0.25 } } ${fence} }
      system Rig { part s: Sense }`);
    const expected = simulate([alone, "--seed", "5"]).events.map((event: Event) => event.payload);
    expect(new Set(expected.map((payload: Event["payload"]) => payload.v)).size).toBeGreaterThan(8);
    expect(inputsOf(resultOf(bridge)).map((event) => event.payload)).toEqual(expected);
  });

  test("is skipped until it has a sample, and for NaN, and is sampled at its own period", async () => {
    const model = rig({ sense: "period: 32ms", plant: 's.o.v <- "j.encoder"' });
    const bridge = await runBridge(
      ["--model", model, "--for", "100ms", "--json"],
      standIn(worldWith(joint("j")), "nan=4"),
    );
    expect(inputsOf(resultOf(bridge)).map((event) => event.t / 1e6)).toEqual([32, 96]);
    expect(bridge.err).toContain("stand-in: enable j.encoder 32");
  });

  test("bound to a battery that the robot lacks gives no reading, and says why", async () => {
    const flags = ["--model", rig({ plant: 's.o.v <- "battery"' }), "--for", "48ms", "--json"];
    const bridge = await runBridge(flags, standIn(worldWith("")));
    expect(inputsOf(resultOf(bridge))).toEqual([]);
    expect(bridge.log).toMatch(/warning: .*model\.arche:9:\d+: .* the Robot's `battery` field is empty/);
  });

  test("takes every device that has numbers, in the field's own type", async () => {
    const fields: [string, string, unknown][] = [
      ["float64[3]", '"imu"', [0.3, -0.2, 0]],
      ["float64", '"imu".quaternion[0]', expect.closeTo(Math.cos(0.15) * Math.cos(0.1), 12)],
      ["float32", '"accel"[2]', Math.fround(9.81)],
      ["int8[3]", '"compass"', [0, 1, 0]],
      ["uint8", '"light"', 255],
      ["int16", '"light"', 301],
      ["float64 { range: 0..5  resolution: 0.3 }", '"light"', 5],
      ["float32 { range: 0..0.1 }", '"light"', Math.fround(0.1) - 2 ** -27],
      ["bool", '"bumper"', true],
      ["float64[3]", '"force"', [1, 2, 3]],
      ["uint8[6]", '"camera"', [200, 100, 10, 201, 101, 11]],
      ["float64", '"depth"[3]', 70],
      ["float64 { range: 0..5 }", '"lidar"[2]', 5],
      ["float64", '"lidar"[1]', 1],
      ["float64", '"battery"', expect.closeTo(99.84, 9)],
    ];
    const model = rig({
      seen: fields.map(([type], i) => `f${i}: ${type}`).join(", "),
      plant: fields.map(([, device], i) => `s.o.f${i} <- ${device}`).join("\n"),
    });
    const devices = `InertialUnit { name "imu" } Accelerometer { name "accel" } Compass { name "compass" }
      LightSensor { name "light" } TouchSensor { name "bumper" } TouchSensor { name "force" type "force-3d" }
      Camera { name "camera" width 2 height 1 } RangeFinder { name "depth" width 3 height 2 }
      Lidar { name "lidar" horizontalResolution 3 numberOfLayers 1 maxRange 3 }`;
    const world = worldWith(devices, { fields: "battery [ 100 100 0 ]" });
    const bridge = await runBridge(["--model", model, "--for", "16ms", "--json"], standIn(world, "tilt=1"));
    expect(Object.values(inputsOf(resultOf(bridge))[0]?.payload ?? {})).toEqual(fields.map(([, , value]) => value));
  });
});

describe("bindings", () => {
  const devices = `${joint("j")} GPS { name "gps" } Radar { name "radar" }`;
  test.each([
    ['s.o.v <- "j.encodr"', "model.arche:9:42: the robot has no device named `j.encodr`; did you mean `j.encoder`?"],
    ['s.o.v <- "gps"', '`gps` has 3 numbers, and `v` has 1; make them agree, or take one, as in "gps"[0]'],
    ['s.o.v <- "gps"[3]', "so there is no [3]"],
    ['s.o.v <- "gps".quaternion[0]', "only an InertialUnit has a quaternion"],
    ['s.o.v <- "radar"', "is of type Radar, which gives no fixed row of numbers"],
    ['a.i.w -> "gps"', "`gps` is of type GPS, not RotationalMotor or LinearMotor"],
    ['a.i.w -> "j.motor"', "`j.motor` is already driven, at "],
    ["period: 20ms", "the plant's period is 20ms; make it a multiple of the world's basicTimeStep, 16ms"],
  ])("with %s fail at the start, with the motor stopped", async (line, message) => {
    const model = rig({ order: "v: float64, w: float64", plant: `a.i.v -> "j.motor"  ${line}` });
    const bridge = await runBridge(["--model", model], standIn(worldWith(devices), "used=3"), 1);
    expect(bridge.log).toContain(message);
    expectAtRest(bridge);
  });

  test.each([
    [{ fields: "synchronization FALSE" }, "give the Robot `synchronization TRUE`"],
    [{ step: 2.5 }, "basicTimeStep is 2.5 ms; make it a whole number"],
    [{ step: 0.2 }, "basicTimeStep is 0.2 ms"],
  ])("refuse a world with %j", async (settings, message) => {
    const bridge = await runBridge(["--model", rig({})], standIn(worldWith("", settings)), 1);
    expect(bridge.log).toContain(message);
  });

  test("with an aspect that there is not are refused by archec check", () => {
    const check = (model: string) => archec(["check", model]).stderr;
    expect(check(rig({ plant: 'a.i.v -> "m".positon' }))).toContain(
      "a motor has no `positon`; did you mean `position`?",
    );
    const forMujoco = readFileSync(rig({ plant: 'a.i.v -> "m".position' }), "utf8").replace("webots", '"m.xml"');
    expect(check(temporaryModel(forMujoco))).toContain("only a Webots device takes `.position`");
  });
});

describe("a keyframe", () => {
  const run = (setting: string, status: number, fields = "supervisor TRUE") => {
    const model = rig({ plant: 's.o.v <- "j.encoder"  a.i.v -> "j.motor"', more: `keyframe k { ${setting} }` });
    const flags = ["--model", model, "--keyframe", "k", "--for", "16ms", "--json"];
    return runBridge(flags, standIn(worldWith(joint("j"), { fields })), status);
  };

  test("sets a joint, and places a solid and gives it a velocity", async () => {
    const bridge = await run(
      "plant.j.position = 0.75  plant.robot.position = [1, 2, 0, 2, 0, 0, -2]  plant.robot.velocity = [1, 2, 3]",
      0,
    );
    expect(inputsOf(resultOf(bridge))[0]?.payload).toEqual({ v: 0.75 });
    expect(bridge.err).toContain("stand-in: velocity 1 2 3 0 0 0");
    expect(bridge.log).toContain("place 1 2 -1.5708");
  });

  test.each([
    ["plant.j.position = 1", "", "give the Robot `supervisor TRUE`"],
    ["plant.knee.position = 1", undefined, "write `DEF knee` before a joint or a solid"],
    ["plant.j.velocity = 1", undefined, "Webots cannot set a joint's velocity"],
    ["plant.robot.position = [1, 2]", undefined, "a solid's position is [x, y, z]"],
  ])("with %s and `%s` is an error", async (setting, fields, message) => {
    const { log } = await run(setting, 1, fields);
    expect(log).toMatch(/model\.arche:10:20: /);
    expect(log).toContain(message);
  });
});

describe("as a plant", () => {
  const plant = 's.o.v <- "j.encoder"  a.i.v -> "j.motor"';
  const turning = () => rig({ drive: "gain: level", sense: "noise: level", main: "send o ORDER { v: 1 }", plant });

  test("it takes the gain and the noise that archec was told to set", () => {
    const model = turning();
    const angle = (...settings: string[]) => {
      const flags = settings.flatMap((setting) => ["--set", setting]);
      const result = simulate([model, "--for", "160ms", ...flags, ...asPlant(model)], {
        env: standIn(worldWith(joint("j"))),
      });
      return inputsOf(result).at(-1)?.payload.v;
    };
    expect(angle()).toBeCloseTo(0.16, 9);
    expect(angle("a.level=3")).toBeCloseTo(0.48, 9);
    expect(angle("s.level=1")).not.toBeCloseTo(0.16, 3);
  });

  test.each([
    ["reset=3", "the world was reset in the middle of the run"],
    ["quit=3", "Webots ended the controller"],
  ])("it reports %s as an error", (script, message) => {
    const model = turning();
    const result = simulate([model, ...asPlant(model)], { env: standIn(worldWith(joint("j")), script) });
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });

  test("it refuses a client that runs another model, and warns of a world that it cannot reset", () => {
    const [model, env] = [turning(), standIn(worldWith(joint("j")), "used=3")];
    const other = simulate([rig({ plant: 's.o.v <- "elsewhere"' }), ...asPlant(model)], { env });
    expect(other).toMatchObject({ status: 1, stderr: expect.stringContaining("give both programs the same file") });
    expect(simulate([model, "--for", "16ms", ...asPlant(model)], { env }).stderr).toContain(
      "the world is already at 48.000 ms",
    );
  });

  const start = '{"op":"start","format":1,"seed":1,"keyframe":null}';
  const go =
    '{"op":"step","t":0,"until":16000000,"commands":[{"to":"a.i","msg":"ORDER","payload":{"v":2},"arrive":0}]}';

  test("it serves a client that sends no bindings, and parks when the input ends", async () => {
    const bridge = startBridge(["--model", turning(), "--plant"], standIn(worldWith(joint("j"))));
    bridge.process.stdin.end(`${start}\r\n\n${go}`);
    expect(await bridge.status).toBe(0);
    expect(bridge.out.map((line) => JSON.parse(line))).toEqual([
      { period: 16_000_000, sensors: ["s.o"], actuators: ["a.i"], messages: [] },
      { messages: [{ from: "s.o", msg: "SEEN", payload: { v: 0.032 } }] },
    ]);
    expectAtRest(bridge);
  });

  test.each([
    [[go], "`start` must come before `step`"],
    [[start, go, go], "the next step is from 16000000 until 32000000 ns"],
    [[start, go, "[1]"], "the request has no `op`"],
    [[start, go, "{"], "not valid JSON"],
    [[start, go.replace('"arrive":0', '"arrive":16000000')], "in order of `arrive`"],
    [[start.replace('"format":1', '"format":2')], "this version speaks format 1"],
    [[start.replace("null", '"none"')], "keyframe"],
  ])("it answers %j with an error", async (lines, message) => {
    const bridge = startBridge(["--model", turning(), "--plant"], standIn(worldWith(joint("j"))));
    for (const line of lines) bridge.write(line);
    expect(await bridge.status).toBe(1);
    expect(JSON.parse(bridge.out.at(-1) ?? "").error).toContain(message);
    expectAtRest(bridge);
  });
});

// The built-in MuJoCo in the npm package: pushes against closed forms, going back, and the other runs of a model.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, type LoadOptions, load, ModelError, open, Session } from "arche-sim";
import { expect, test } from "vitest";
import { simulate } from "../plants/support.ts";
import { archec, packageArchec, root, temporaryFolder } from "../support/archec.ts";
import { ManualClock } from "../support/simulator.ts";

const MS = 1e6;
// A ball of 2 kg and 0.1 m in empty space, so its moment of inertia is 0.008.
const SPACE = `<mujoco><option timestep="0.001" gravity="0 0 0"/><worldbody>
  <body name="post"><geom size="0.1" pos="0 0 9"/></body>
  <body name="ball"><freejoint/><geom size="0.1" mass="2"/><site name="in"/></body></worldbody>
  <sensor><velocimeter name="speed" site="in"/><gyro name="spin" site="in"/></sensor></mujoco>`;
const BALL = `message M { speed: float64, spin: float64 }
sensor Probe { out out: data sends M }
system S { part probe: Probe
  plant "space.xml" { period: 4ms  probe.out.speed <- "speed"[0]  probe.out.spin <- "spin"[2] } }`;
const inSpace = (options: LoadOptions = {}, mjcf = SPACE) => ({ mujoco: true, readFile: () => mjcf, ...options });

function example(name: string, options: LoadOptions = {}): [Buffer, LoadOptions] {
  const file = join(root, "examples", name, "main.arche");
  return [readFileSync(file), { file, readFile: readFileSync, mujoco: true, ...options }];
}

test.each([
  [0, 10 * MS],
  [1.25 * MS, 0.5 * MS],
  [3.5 * MS, 7.2 * MS],
])("a force from %d ns, for %d, gives its whole impulse", async (from, length) => {
  const sim = await load(BALL, inSpace());
  sim.seek(from);
  sim.pushBody("ball", [6, 0, 0], length);
  sim.pushBody("ball", [2, 0, 0], length);
  sim.seek(20 * MS);
  expect(sim.get("probe.out.speed")).toBeCloseTo(((8 / 2) * length) / 1e9, 14);
});

test("a force beside the centre turns the body", async () => {
  const inputs = [{ t: 0, kind: "force", body: "ball", force: [1, 0, 0], at: [0, -0.1, 0], duration: MS }];
  const { final } = (await compile(BALL, inSpace())).run({ inputs, duration: "4ms", watch: ["probe.out.spin"] });
  expect(final["probe.out.spin"]).toBeCloseTo((0.1 * 0.001) / 0.008, 12);
});

test("a drag is a critically damped spring, and the next one takes its place", async () => {
  const drag = (t: number, x: number) => ({ t, kind: "drag", body: "ball", to: [x, 0, 0], duration: null });
  const sim = await load(BALL, inSpace({ inputs: [drag(0, 1), drag(2000 * MS, -1)] }));
  sim.seek(200 * MS);
  expect(sim.body("ball").position[0]).toBeCloseTo(1 - (1 + 2.4) * Math.exp(-2.4), 2);
  sim.seek(4000 * MS);
  expect(sim.body("ball").position[0]).toBeCloseTo(-1, 6);
});

test.each([
  [["bal", [1, 0, 0]], 'space.xml has no body "bal"; its bodies are world, post, ball'],
  [["post", [1, 0, 0]], '"post" is fixed to the world'],
  [["ball", [1, 0]], "`force` must be three numbers"],
  [["ball", [1, 0, Number.NaN]], "`force` must be three numbers"],
  [["ball", [1, 0, 0], 0], "`ns` must be"],
])("pushBody refuses %j", async (given, text) => {
  const sim = await load(BALL, inSpace());
  expect(() => sim.pushBody(...given)).toThrow(text);
  expect(sim.inputs).toEqual([]);
});

test.each([
  [true, "bal", 'has no body "bal"'],
  [false, "ball", "only under --mujoco"],
])("a saved push that cannot act is an error of the run (%s, %s)", async (mujoco, body, text) => {
  const inputs = [{ t: 5, kind: "force", body, force: [1, 0, 0], duration: null }];
  const { events } = (await compile(BALL, inSpace({ mujoco }))).run({ inputs, duration: "8ms" });
  expect(events).toMatchObject([{ t: 5, kind: "error", text: expect.stringContaining(text) }]);
});

test("a run that blows up ends there with MuJoCo's message, and can be taken back", async () => {
  const sim = await load(BALL, inSpace());
  sim.seek(9 * MS);
  sim.pushBody("ball", [1e14, 0, 0]);
  sim.seek(sim.end);
  const text = expect.stringMatching(/^MuJoCo: Nan, Inf or huge value in QACC at DOF 0\. The simulation is unstable/);
  expect(sim.trace.at(-1)).toMatchObject({ t: 12 * MS, kind: "error", text, at: "model.arche:4:3" });
  expect(sim.body("ball").position).toEqual([0, 0, 0]);
  sim.reset();
  sim.seek(sim.end);
  expect([sim.now, sim.trace.filter(({ kind }) => kind === "error")]).toEqual([10e9, []]);
});

test("a bad MJCF is a ModelError at its place", async () => {
  const error = await load(BALL, inSpace({}, SPACE.replace('mass="2"', 'mas="2"'))).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelError);
  const message = expect.stringContaining("unrecognized attribute: 'mas'");
  expect(error.diagnostics).toMatchObject([{ file: "space.xml", start: { line: 3 }, message }]);
});

test("a run with contacts, pushes and a fault is the same after going back, in slices, and from its inputs", async () => {
  const sim = await load(...example("wall-avoider", { duration: "12s" }));
  const acts = [
    () => sim.pushBody("robot", [0, 25, 0], 303 * MS),
    () => sim.fault("stuck", "wheels.cmd.left", 12),
    () => sim.inject("wheels", "cmd", "SPEEDS", { right: -3 }),
    () => sim.fault("heal"),
  ];
  for (const act of acts) {
    sim.stepBy(1234.567 * MS);
    act();
  }
  sim.seek(sim.end);
  const [trace, pose] = [sim.trace, sim.body("robot")];
  for (const time of [7.7e9, 1.3e9, 1e7 - 1, 11e9]) {
    sim.seek(time);
    sim.body("robot");
    for (let steps = 0; steps < 20; steps++) sim.step();
  }
  sim.seek(sim.end);
  expect([sim.trace, sim.body("robot")]).toEqual([trace, pose]);

  const saved = join(temporaryFolder(), "inputs.json");
  writeFileSync(saved, JSON.stringify(sim.inputs));
  const flags = ["examples/wall-avoider/main.arche", "--mujoco", "--for", "12s"];
  expect(simulate([...flags, "--inputs", saved], { program: packageArchec }).events).toEqual(trace);
  expect(simulate(flags, { program: packageArchec }).events).not.toEqual(trace);
});

test("--push takes a body and a force", () => {
  const flags = ["--mujoco", "--for", "1s", "--only", "push", "--push", "0.5s pole [2, 0,0] 5ms"];
  const { stdout } = archec(["sim", "examples/cart-pole/main.arche", ...flags], { program: packageArchec });
  expect(stdout.trim()).toBe("500.000 ms you push pole by [2,0,0] for 5ms");
});

test("cases, seeds, sweeps and params each get a world of their own", async () => {
  const model = await compile(...example("arm"));
  expect(model.test({ seeds: [1, 2] })).toMatchObject({ passed: 8, failed: 0 });
  const { points } = model.sweep({ sweep: { "controller.gain": [30, -30] }, case: "TC-ARM-REACH" });
  expect(points.map(({ passed }) => passed)).toEqual([1, 0]);

  const sim = await model.load();
  expect(sim.runCase("TC-ARM-LIFT").verdict).toBe("pass");
  // Its keyframe has the shoulder at -1.5, and the elbow is 0.3 m from there.
  expect(sim.body("forearm").position[2]).toBeCloseTo(0.8 + 0.3 * Math.sin(-1.5), 12);
  sim.leaveCase();
  sim.rerun({ seed: 5, set: { "controller.target_shoulder": -0.3 } });
  sim.seek(3e9);
  expect(sim.body("forearm").position[2]).toBeCloseTo(0.8 + 0.3 * Math.sin(-0.3), 2);
});

test("a frame has each kind of geom, with contacts and rays", async () => {
  const geoms = ["sphere", "capsule", "ellipsoid", "cylinder", "box"].map(
    (type, at) => `<geom type="${type}" size="0.1 0.2 0.3" pos="${at + 2} 0 1"/>`,
  );
  const mjcf = `<mujoco><asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1"/>
    <hfield name="h" nrow="2" ncol="2" size="1 1 0.5 0.1" elevation="0 0 0 1"/></asset>
    <worldbody><light pos="0 0 3"/><geom type="plane" size="0 0 1"/>${geoms.join("")}
      <geom type="mesh" mesh="m" pos="0 5 0"/><geom type="hfield" hfield="h" pos="0 -5 0"/><geom size="1" pos="9 9 9" group="3"/>
      <body pos="-3 0 2"><site name="down" zaxis="0 0 -1" group="4"/><site name="up" group="4"/></body>
      <body pos="0 0 0.09"><freejoint/><geom size="0.1"/></body></worldbody>
    <sensor><rangefinder site="down"/><rangefinder site="up" cutoff="7"/></sensor></mujoco>`;
  const session = new Session(
    await open('component C {}\nsystem S { part c: C  plant "w.xml" {} }', inSpace({}, mjcf)),
  );
  const updates = [];
  session.subscribe((update) => updates.push(update));
  session.send({ type: "scenery" });
  const [{ frame }, { scenery }] = updates;
  const having = (role: string) => frame.world.shapes.filter((shape) => shape.role === role);
  expect(having("solid").map(({ kind }) => kind)).toEqual(
    "plane sphere capsule ellipsoid cylinder box mesh terrain sphere".split(" "),
  );
  expect(having("contact").map(({ position }) => position)).toEqual([[0, 0, expect.closeTo(-0.005)]]);
  expect(having("ray").map(({ size }) => size[2])).toEqual([2, 7]);
  expect(frame.world.lights).toMatchObject([{ kind: "spot", position: [0, 0, 3] }]);
  expect(scenery.meshes[0].positions).toHaveLength(4 * 9);
  expect(Math.max(...scenery.terrains[0].positions.filter((_, at) => at % 3 === 2))).toBe(0.5);
  expect(scenery.handles.filter(Boolean)).toMatchObject([{ body: "#2" }]);
});

test("a grab plays a paused run, and a pause while the body is held stays", async () => {
  const simulator = await open(BALL, { ...inSpace(), clock: new ManualClock() });
  const session = new Session(simulator);
  const drag = (phase: string) => {
    session.send({ type: "drag", body: "ball", at: [0, 0, 0], to: [1, 0, 0], phase });
    return [simulator.playing, simulator.api.inputs.length];
  };
  expect([drag("grab"), drag("hold")]).toEqual([
    [true, 1],
    [true, 2],
  ]);
  simulator.pause();
  expect([drag("hold"), drag("release"), drag("grab")]).toEqual([
    [false, 2],
    [false, 3],
    [true, 4],
  ]);
});

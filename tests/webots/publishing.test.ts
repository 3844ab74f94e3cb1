// What a separate subscriber sees of a robot. The bytes in hex were measured from Phoxal's own encoder.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../support/archec.ts";
import {
  bundleOf,
  type Capabilities,
  joint,
  manifestWith,
  rover,
  runBridge,
  standIn,
  startBridge,
  worldWith,
} from "./bridge.ts";
import { Bus, clock, encoding, hexOf, type Message, Producer } from "./bus.ts";

const encoder = { kind: "encoder", publish_rate_hz: 1000, gear_ratio: 1 };
const on = (messages: Message[], topic: string) => messages.filter((message) => message.topic.startsWith(topic));
const timesOf = (messages: Message[], topic: string) => on(messages, topic).map((message) => message.milliseconds);
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

async function publish(manifest: object, world: string, steps: number, script = "") {
  const bus = await Bus.start();
  const bridge = await runBridge(bus.flags(bundleOf(manifest)), standIn(world, `quit=${steps + 1} ${script}`));
  return { bus, bridge, messages: await bus.messages(steps) };
}

test("the clock, an encoder, a microphone and a lidar have Phoxal's bytes", async () => {
  const world = worldWith(`${joint("a")} Microphone { name "b.mic" }
    Lidar { name "c.lidar" translation -1 0 0 rotation 0 0 1 0.75 horizontalResolution 2 numberOfLayers 1 fieldOfView 3 maxRange 4 }`);
  const manifest = manifestWith({
    a: { encoder },
    b: { mic: { kind: "microphone", publish_rate_hz: 1000 } },
    c: { lidar: { kind: "lidar", publish_rate_hz: 1000, output: "ranges" } },
  });
  const { bus, messages } = await publish(manifest, world, 1);
  await bus.peer.until(() => bus.leases("alive").length === 3);
  const producer = hexOf(Buffer.from(bus.leases("alive")[0]?.producer ?? "", "hex").reverse());
  const timeline = `cf${messages[0]?.timeline.toString(16).padStart(16, "0")}`;

  expect(messages.map(({ topic, encoding, congestion }) => [topic, encoding, congestion])).toEqual([
    ["a/encoder/encoder/sample", encoding, "drop"],
    ["b/microphone/mic/frame", encoding, "drop"],
    ["c/lidar/lidar/scan", encoding, "drop"],
    [clock, encoding, "block"],
  ]);
  const stamp =
    `ab70726f64756365645f617483a874696d656c696e65${timeline}` +
    "ae6561726c696573745f7469636b73ce00f42400ac6c61746573745f7469636b73ce00f42400" +
    `a6736f7572636581a845787465726e616c82a870726f6475636572c410${producer}` +
    "a56c6162656cb17765626f74732d636f6e74726f6c6c6572";
  expect(messages[0]?.attachmentHex).toBe(`84a5636f64656301a873657175656e636500${stamp}`);
  expect(messages[3]?.attachmentHex).toBe(
    `85a5636f64656301a873657175656e636503af73747265616d5f706f736974696f6e81a873657175656e636500${stamp}`,
  );
  expect(messages[3]?.payloadHex).toBe("81a47374657001");
  expect(messages[1]?.payloadHex).toBe("81a4646174619201ccc8");
  // Phoxal's vector has nil for the geometry and the limits, which this lidar knows.
  expect(messages[2]?.payloadHex).toMatch(
    new RegExp(
      "^86a46b696e64a672616e676573a672616e6765739281a576616c6964ca40000000a7696e76616c6964a867656f6d65747279" +
        "82.*a66c696d69747382.*a77175616c69747981ac76616c69645f706f696e747301a66865616c7468a76e6f6d696e616c$",
    ),
  );
});

test("Phoxal's bytes for a command turn a wheel, and its encoder gives Phoxal's bytes back", async () => {
  const bus = await Bus.start();
  const drive = new Producer(bus).ready();
  // At 1.5 / 3 rad/s, and a quarter of a second a step, the encoder passes exactly 1 rad.
  const manifest = manifestWith({ a: { encoder, motor: { kind: "motor", command: "velocity", gear_ratio: 3 } } });
  const bridge = startBridge(bus.flags(bundleOf(manifest)), standIn(worldWith(joint("a"), { step: 250 }), "pace=2000"));
  const attachment = (sequence: number) =>
    `84a5636f64656301a873657175656e6365cd${sequence.toString(16).padStart(4, "0")}ab70726f64756365645f6174c0` +
    "a6736f7572636581ab5061727469636970616e7482ab7061727469636970616e74a56472697665" +
    "a870726f6475636572c4102a000000000000000000000000000010";
  drive.repeat(() => drive.put("a", "81a856656c6f63697479ca3fc00000", attachment(drive.sequence++)));
  const moving = await bridge.says("motor a.motor velocity 0.5");
  const reading = "82ac706f736974696f6e5f726164cb3ff0000000000000ae76656c6f636974795f7261647073ca3f000000";
  await bus.peer.until(() => bus.peer.out.some((line) => line.endsWith(` ${reading}`)));
  drive.repeat(() => drive.put("a", "a453746f70", attachment(drive.sequence++)));
  await bridge.says("motor a.motor velocity 0 ", moving);
  expect(bridge.log).not.toContain("cannot be decoded");
});

describe("every kind of sensor", () => {
  const rate = { publish_rate_hz: 1000 };
  const lidar = "horizontalResolution 3 numberOfLayers 2 fieldOfView 1.5 minRange 0.5 maxRange 1.145";
  const devices = `${joint("s")}
    InertialUnit { name "s.imu" } Accelerometer { name "s.imu__accel" } Gyro { name "s.imu__gyro" }
    Accelerometer { name "s.accel" } Gyro { name "s.gyro" } Compass { name "s.compass" } GPS { name "s.gps" }
    DistanceSensor { name "s.range" lookupTable [ 0 0 0, 4 4 0 ] } Radar { name "s.radar" } Microphone { name "s.mic" }
    Camera { name "s.rgb" width 2 height 1 } Camera { name "s.mono" width 2 height 1 }
    RangeFinder { name "s.depth" width 3 height 2 } Lidar { name "s.ranges" ${lidar} } Lidar { name "s.points" ${lidar} }`;
  const capabilities: Capabilities = {
    encoder: { ...encoder, gear_ratio: -2 },
    imu: { kind: "imu", ...rate },
    accel: { kind: "accelerometer", ...rate },
    gyro: { kind: "gyroscope", ...rate },
    compass: { kind: "magnetometer", ...rate },
    gps: { kind: "gnss", ...rate },
    range: { kind: "range", ...rate, min_range_m: 0.25, max_range_m: 4 },
    radar: { kind: "mmwave", ...rate },
    mic: { kind: "microphone", ...rate },
    rgb: { kind: "camera", ...rate, mode: "rgb", width_px: 2, height_px: 1 },
    mono: { kind: "camera", ...rate, mode: "mono", width_px: 2, height_px: 1 },
    depth: { kind: "depth", ...rate, width_px: 3, height_px: 2 },
    ranges: { kind: "lidar", ...rate, output: "ranges" },
    points: { kind: "lidar", ...rate, output: "points" },
    pack: { kind: "battery", ...rate, voltage_v: 10, capacity_ah: 1 },
    stop: { kind: "emergency_stop" },
  };
  const world = () => worldWith(devices, { step: 10, fields: "battery [ 18000 36000 0 ] cpuConsumption 20" });

  test("gives Phoxal's payload, with its keys in order, and by the order of its name", async () => {
    const bus = await Bus.start();
    const flags = bus.flags(bundleOf(manifestWith({ s: capabilities })));
    const bridge = await runBridge(flags, standIn(world(), "quit=4 used=100 tilt=1"));
    const messages = await bus.messages(3);
    const optics = { intrinsics: null, distortion: null, exposure: null, calibration: null };
    const image = (encoding: string, data: number[]) => ({
      width: 2,
      height: 1,
      encoding,
      ...optics,
      data: Buffer.from(data),
    });
    const scan = {
      limits: { min_m: 0.5, max_m: Math.fround(1.145) },
      quality: { valid_points: 3 },
      health: "nominal",
    };
    const slant = 1 / Math.cos(0.5);
    const expected = {
      "s/accelerometer/accel/sample": { linear_acceleration: near([0, 0, 9.81]) },
      "s/magnetometer/compass/sample": { magnetic_field: [0, 1, 0] },
      "s/depth/depth/frame": {
        samples_mm: [1235, 0, 0, 0, 65535, 0],
        ...{ encoding: "u16_millimeters", invalid_sample_policy: "zero_is_invalid", width: 3, height: 2, ...optics },
      },
      // An earlier controller left the joint turning at 3 rad/s, and it is 1.03 s on.
      "s/encoder/encoder/sample": { position_rad: expect.closeTo(-6.18, 9), velocity_radps: -6 },
      "s/gnss/gps/sample": { latitude: 0, longitude: 0, altitude: 0.25, position_covariance: Array(9).fill(0) },
      "s/gyroscope/gyro/sample": { angular_velocity: [0, 0, 0] },
      "s/imu/imu/sample": {
        // The product of a pitch of -0.2 and a roll of 0.3.
        orientation: near([0.983831, 0.148692, -0.098712, 0.014919]),
        angular_velocity_radps: [0, 0, 0],
        linear_acceleration_mps2: near([0, 0, 9.81]),
        ...{ covariance: null, noise_density: null, sensor_frame_id: null, health: "nominal", bias: null },
      },
      "s/microphone/mic/frame": { data: [1, 200] },
      "s/camera/mono/frame": image("l8", [119, 120]),
      "s/battery/pack/state": { voltage_v: 10, current_a: 2, charge_ratio: expect.closeTo(17979.4 / 36000, 6) },
      "s/lidar/points/scan": {
        kind: "points",
        points: [
          ...[{ valid: near([1, Math.tan(0.5), 0]) }, { valid: [1, 0, 0] }, "invalid"],
          ...["invalid", { valid: near([1.01, 0, 0]) }, "invalid"],
        ],
        ...scan,
      },
      // The target is on the left.
      "s/mmwave/radar/scan": {
        detections: [{ position: near([1.937825, 0.494808, 0]), velocity: near([0.484456, 0.123702, 0]), snr: -60 }],
      },
      "s/range/range/sample": {
        distance_m: 1,
        limits: { min_m: 0.25, max_m: 4 },
        quality: { valid: true, confidence: null },
        health: "nominal",
      },
      // The wall is on the left, where the angles are positive.
      "s/lidar/ranges/scan": {
        kind: "ranges",
        ranges: [
          "invalid",
          { valid: 1 },
          { valid: Math.fround(slant) },
          "invalid",
          { valid: Math.fround(1.01) },
          "invalid",
        ],
        geometry: { angle_min_rad: -0.5, angle_increment_rad: 0.5 },
        ...scan,
      },
      "s/camera/rgb/frame": image("rgb8", [200, 100, 10, 201, 101, 11]),
      [clock]: { step: 3 },
    };
    const last = messages.filter((message) => message.milliseconds === 1030);
    expect(Object.fromEntries(last.map(({ topic, payload }) => [topic, payload]))).toEqual(expected);
    expect(last.map(({ topic, payload }) => [topic, Object.keys(payload)])).toEqual(
      Object.entries(expected).map(([topic, payload]) => [topic, Object.keys(payload)]),
    );
    expect(timesOf(messages, "s/microphone")).toEqual([1010, 1030]);
    expect(on(messages, "s/encoder")[0]?.payload.velocity_radps).toBe(0);
    expect(on(messages, "s/battery")[0]?.payload.current_a).toBe(0);
    expect(bridge.log).toContain("s.stop: an emergency stop is not simulated");
    expect(bridge.log).not.toContain("warning");
  });

  test("skips a reading that holds NaN, says so, and goes on", async () => {
    const { bridge, messages } = await publish(manifestWith({ s: capabilities }), world(), 3, "nan=2");
    for (const kind of [
      "encoder",
      "imu",
      "accelerometer",
      "gyroscope",
      "magnetometer",
      "gnss",
      "range/",
      "mmwave",
      "battery",
    ]) {
      expect(timesOf(messages, `s/${kind}`), kind).toEqual([10, 30]);
    }
    expect(bridge.log).toContain("warning: s.imu: the reading at 20.000 ms is skipped: it holds NaN");
  });

  test("counts its cadence from when it joins a world that has run, so that no reading is stale", async () => {
    const manifest = manifestWith({ s: { imu: { kind: "imu", publish_rate_hz: 25 } } });
    const { messages } = await publish(manifest, world(), 8, "used=101");
    expect(timesOf(messages, "s/imu")).toEqual([1050, 1090]);
  });
});

describe("a lidar", () => {
  const scanning = (output: string) => ({ kind: "lidar", publish_rate_hz: 1000, output });

  test.each([
    ['type "fixed" fieldOfView 2 maxRange 9', -0.875, 0.25],
    ['type "fixed" fieldOfView 6.283185307179586 maxRange 9', (-7 * Math.PI) / 8, Math.PI / 4],
    ['type "rotating" fieldOfView 2 maxRange 9', (-3 * Math.PI) / 4, Math.PI / 4],
    ['type "fixed" fieldOfView 2 maxRange 0.5', -0.875, 0.25],
    ['type "rotating" fieldOfView 2 maxRange 0.5', (-3 * Math.PI) / 4, Math.PI / 4],
  ])("with %s has angles that put each range on the wall", async (fields, first, step) => {
    const world = worldWith(`Lidar { name "s.scan" horizontalResolution 8 numberOfLayers 1 ${fields} }`);
    const { messages } = await publish(manifestWith({ s: { scan: scanning("ranges") } }), world, 1);
    // The wall is at x = 1, from y = -0.1 to 3.9.
    const ranges = Array.from({ length: 8 }, (_, ray) => {
      const [x, y] = [Math.cos(first + ray * step), Math.tan(first + ray * step)];
      return x > 0 && y > -0.1 && y < 3.9 && fields.endsWith("9") ? { valid: expect.closeTo(1 / x, 5) } : "invalid";
    });
    const geometry = { angle_min_rad: expect.closeTo(first, 6), angle_increment_rad: expect.closeTo(step, 6) };
    expect(messages[0]?.payload).toMatchObject({ ranges, geometry });
  });

  test("gives fresh points after a reset", async () => {
    // An earlier controller left the robot driving at 0.15 m/s towards the wall. The reset puts it 1 m away again.
    const wheel = `HingeJoint { jointParameters HingeJointParameters { axis 0 1 0 anchor 0 1e9 0 }
      device [ RotationalMotor { name "wheel" } ] endPoint Solid { boundingObject Cylinder { radius 0.1 } } }`;
    const world = worldWith(`${wheel} Lidar { name "s.scan" horizontalResolution 1 numberOfLayers 1 maxRange 9 }`);
    const { messages } = await publish(manifestWith({ s: { scan: scanning("points") } }), world, 3, "used=99 reset=2");
    expect(on(messages, "s/").map(({ payload }) => payload.points)).toEqual([
      [{ valid: near([1 - 0.15 * 1.6, 0, 0]) }],
      [{ valid: near([1 - 0.15 * 0.016, 0, 0]) }],
    ]);
  });
});

test.each([
  ["ENU", 1, [Math.cos(0.5), 0, 0, Math.sin(0.5)]],
  ["NUE", 1, [Math.cos(0.5), 0, Math.sin(0.5), 0]],
  ["ENU", 4, [-Math.cos(2), 0, 0, -Math.sin(2)]],
])("in a world of %s, a yaw of %d is about the axis that points up", async (system, yaw, orientation) => {
  const devices = 'InertialUnit { name "s.imu" } Accelerometer { name "s.imu__accel" } Gyro { name "s.imu__gyro" }';
  const world = worldWith(devices, { fields: `rotation 0 0 1 ${yaw}`, info: `coordinateSystem "${system}"` });
  const { messages } = await publish(manifestWith({ s: { imu: { kind: "imu", publish_rate_hz: 1000 } } }), world, 1);
  expect(messages[0]?.payload.orientation).toEqual(near(orientation));
});

test("a range beyond its limits is sent as not valid; a place off the globe and a missing battery are not sent", async () => {
  const world = worldWith(`DistanceSensor { name "s.range" }`);
  const rate = { publish_rate_hz: 1000 };
  const manifest = manifestWith({
    s: {
      range: { kind: "range", ...rate, min_range_m: 0, max_range_m: 2 },
      pack: { kind: "battery", ...rate, voltage_v: 10, capacity_ah: 1 },
    },
  });
  const { bridge, messages } = await publish(manifest, world, 50);
  expect(on(messages, "s/range")[0]?.payload).toMatchObject({ distance_m: 2, quality: { valid: false } });
  expect(on(messages, "s/battery")).toEqual([]);
  expect(bridge.log).toMatch(/s\.range: a reading of 1000 .* lookupTable must map metres to metres/);
  expect(bridge.log).toMatch(/s\.pack: .* the Robot's `battery` field is empty/);

  const far = worldWith(`GPS { name "s.gps" }`, { place: "91 0 0" });
  const off = await publish(manifestWith({ s: { gps: { kind: "gnss", ...rate } } }), far, 2);
  expect(on(off.messages, "s/gnss")).toEqual([]);
  expect(off.bridge.log).toContain("91, 0 is no latitude and longitude");
});

test("each of 10,000 steps publishes its outputs before its clock", async () => {
  const bus = await Bus.start();
  await runBridge(bus.flags(rover.folder), standIn(rover.world, "quit=10001"));
  const messages = await bus.messages(10_000);
  const due = (ms: number) => [10, 20, 20, 40, 100, 1000].filter((period) => ms % period === 0).length;
  const faults = [];
  let [step, lastClock, last] = [1, -1, -1];
  for (const message of messages) {
    const isClock = message.topic === clock;
    // Congestion may drop a sample, but the clock's number still counts it as sent.
    const closes =
      message.payload.step === step &&
      message.position === step - 1 &&
      message.sequence === lastClock + due(10 * step) + 1;
    if (message.milliseconds !== 10 * step || message.sequence <= last || isClock !== closes) faults.push(message);
    last = message.sequence;
    if (isClock) [step, lastClock] = [step + 1, last];
  }
  expect(faults.slice(0, 3)).toEqual([]);
  expect(step).toBe(10_001);
  expect(new Set(messages.map((message) => message.topic)).size).toBe(7);
  expect(new Set(messages.map((message) => message.timeline)).size).toBe(1);
});

describe("when a run ends while the router stands still", () => {
  async function stallRouter() {
    const bus = await Bus.start();
    const bridge = startBridge(bus.flags(rover.folder), standIn(rover.world, "pause=200 quit=1001"));
    await bus.peer.until(() => bus.leases("alive").length > 0);
    bus.router.process.kill("SIGSTOP");
    return { bus, bridge };
  }

  test("every clock arrives once the router goes on", async () => {
    const { bus, bridge } = await stallRouter();
    // Longer than the 750 ms between its keep-alives, and well within its lease.
    setTimeout(() => bus.router.process.kill("SIGCONT"), 1200);
    expect(await bridge.status, bridge.log).toBe(0);
    expect(on(await bus.messages(1000), clock)).toHaveLength(1000);
  });

  test("the bridge says that messages may be lost if it never does", async () => {
    const { bridge } = await stallRouter();
    expect(await bridge.status, bridge.log).toBe(1);
    expect(bridge.log).toContain("the last messages may be lost");
  });
});

test.each([
  { step: 10, publishHz: 30, samplingHz: null, device: 40, due: [40, 80, 120] },
  { step: 10, publishHz: 30, samplingHz: 100, device: 10, due: [40, 70, 100, 140] },
  { step: 16, publishHz: 50, samplingHz: 62.5, device: 16, due: [32, 48, 64, 80, 112] },
  { step: 16, publishHz: 100, samplingHz: null, device: 16, due: [16, 32, 48] },
  { step: 16, publishHz: 1, samplingHz: null, device: 1008, due: [1008, 2016] },
  // Webots takes no sampling period over 32,767 ms.
  { step: 1000, publishHz: 0.01, samplingHz: null, device: 25_000, due: [100_000, 200_000] },
])("with steps of $step ms, $publishHz Hz sampled at $samplingHz is due at $due", async (row) => {
  const manifest = manifestWith({ a: { encoder: { ...encoder, publish_rate_hz: row.publishHz } } });
  const simulation = { capabilities: { encoder: { kind: "encoder", sampling_period_hz: row.samplingHz } } };
  if (row.samplingHz) Object.assign(manifest.component_types.a ?? {}, { simulation });
  const { bridge, messages } = await publish(manifest, worldWith(joint("a"), row), Math.max(...row.due) / row.step);
  expect(bridge.err).toContain(`stand-in: enable a.encoder ${row.device}`);
  expect(timesOf(messages, "a/")).toEqual(row.due);
});

test.each([6, 2])("a rewind in step %i starts a new timeline, on which the counters go on", async (reset) => {
  const manifest = manifestWith({ a: { encoder: { ...encoder, publish_rate_hz: 50 } } });
  const used = reset > 2 ? "used=10" : "";
  const { bus, messages } = await publish(
    manifest,
    worldWith(joint("a"), { step: 10 }),
    reset + 4,
    `reset=${reset} ${used}`,
  );
  const clocks = on(messages, clock);
  const timeline = clocks.at(-1)?.timeline;
  const after = messages.filter((message) => message.timeline === timeline);
  expect(timeline).not.toBe(clocks[0]?.timeline);
  expect(on(after, clock).map(({ payload, milliseconds }) => [payload.step, milliseconds])).toEqual(
    [1, 2, 3, 4, 5].map((step) => [step, 10 * step]),
  );
  expect(timesOf(after, "a/")).toEqual([30, 50]);
  expect(on(after, "a/")[0]?.payload.velocity_radps).toBe(0);
  expect(clocks.map((message) => message.position)).toEqual([...clocks.keys()]);
  expect(messages.map((message) => message.sequence)).toEqual([...messages.keys()]);
  expect(bus.leases("alive")).toHaveLength(1);
});

test("only the instances that have a driver are Ready, over a Unix socket too", async () => {
  const bus = await Bus.start({ endpoint: `unixsock-stream/${join(temporaryFolder(), "supervisor.sock")}` });
  await runBridge(bus.flags(rover.folder), standIn(rover.world, "quit=101"));
  expect(timesOf(await bus.messages(100), "pack/battery")).toEqual([1000]);
  await bus.peer.until(() => bus.leases("gone").length >= 5);
  const ready = bus.leases("alive");
  expect(ready.map((lease) => lease.participant).sort()).toEqual(["front", "gps", "imu", "left_wheel", "right_wheel"]);
  expect(ready[0]?.producer).toMatch(/^[1-9a-f][0-9a-f]{31}$/);
});

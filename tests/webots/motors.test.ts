// Who may turn a motor, and that nothing leaves one turning.
import { join } from "node:path";
import { encode } from "@msgpack/msgpack";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../support/archec.ts";
import {
  bundleOf,
  expectAtRest,
  joint,
  manifestWith,
  ordersOf,
  rover,
  roverManifest,
  runBridge,
  standIn,
  startBridge,
  worldWith,
} from "./bridge.ts";
import { Bus, hexOf, Producer } from "./bus.ts";

const otherId = "f00000000000000000000000000000bb";
const stopped = "motor left_wheel.motor velocity 0 ";

/** The rover, with its left wheel turning at 2 rad/s. `turning` is a line of the log. */
async function driven(script = "") {
  const bus = await Bus.start();
  const drive = new Producer(bus).ready();
  const bridge = startBridge(bus.flags(rover.folder), standIn(rover.world, `pace=4000 ${script}`));
  drive.command({ left_wheel: { Velocity: 2 } });
  return { bus, drive, bridge, turning: await bridge.says("motor left_wheel.motor velocity 2") };
}

describe("a motor stops", () => {
  test("when drive falls silent, and turns again when it speaks", async () => {
    const { drive, bridge, turning } = await driven();
    drive.fallSilent();
    const halted = await bridge.says(stopped, turning);
    expect(bridge.log).toContain("left_wheel.motor: stopped, as `drive` has been silent for 150 ms");
    drive.command({ left_wheel: { Velocity: -3 } });
    await bridge.says("motor left_wheel.motor velocity -3", halted);
  });

  test("when only another participant commands it, even one that is Ready", async () => {
    const { bus, drive, bridge, turning } = await driven();
    new Producer(bus, "joystick", otherId).ready().command({ left_wheel: { Velocity: 9 } });
    await bridge.says(`only \`drive\` may send one (from joystick, producer ${otherId})`);
    drive.command({ left_wheel: { Velocity: 4 } });
    const faster = await bridge.says("motor left_wheel.motor velocity 4", turning);
    drive.fallSilent();
    await bridge.says(stopped, faster);
    expect(ordersOf(bridge, "left_wheel.motor")).not.toContain("velocity 9");
  });

  test("while two drives are Ready, and obeys the one that is left", async () => {
    const { bus, drive, bridge, turning } = await driven();
    const second = new Producer(bus, "drive", otherId).ready();
    second.command({ left_wheel: { Velocity: 5 } });
    await bridge.says("its sender is not the only `drive` that is Ready", turning);
    await bridge.says(stopped, turning);
    const clocks = (await bus.messages(0)).filter((message) => message.position !== undefined).length;
    await bus.messages(clocks + 30);
    expect(ordersOf(bridge, "left_wheel.motor").at(-1)).toBe("velocity 0");
    expect(ordersOf(bridge, "left_wheel.motor")).not.toContain("velocity 5");
    drive.ready(false);
    await bridge.says("motor left_wheel.motor velocity 5");
  });

  test("when drive talks on without being Ready", async () => {
    const { drive, bridge, turning } = await driven();
    drive.ready(false);
    await bridge.says("no `drive` is Ready", turning);
    await bridge.says(stopped, turning);
  });

  test("when drive asks in the wrong mode", async () => {
    const { drive, bridge, turning } = await driven();
    drive.command({ left_wheel: { Torque: 1 } });
    await bridge.says("the manifest has it take Velocity and `drive` sends Torque");
    await bridge.says(stopped, turning);
  });

  const velocity = hexOf(encode({ Velocity: 7 }));
  test.each<[string, (drive: Producer) => void]>([
    ["it is none of `Position`", (drive) => drive.put("left_wheel", hexOf(encode({ velocity: 7 })))],
    ["its attachment is wrong", (drive) => drive.put("left_wheel", velocity, "c1")],
    ["it has no attachment", (drive) => drive.put("left_wheel", velocity, "-")],
    ["its encoding is not", (drive) => drive.put("left_wheel", velocity, undefined, "phoxal/v0;codec=2")],
  ])("when commands cannot be decoded: %s", async (reason, send) => {
    const { drive, bridge, turning } = await driven();
    drive.repeat(() => send(drive));
    await bridge.says(`warning: left_wheel.motor: a command cannot be decoded, and is discarded: ${reason}`);
    await bridge.says(stopped, turning);
    expect(ordersOf(bridge, "left_wheel.motor")).not.toContain("velocity 7");
  });

  test("when the router is lost, which is an error", async () => {
    const { bus, bridge } = await driven();
    bus.router.process.kill("SIGKILL");
    expect(await bridge.status).toBe(1);
    expect(bridge.log).toMatch(/error: at .*, the router of execution a1234\w+ was lost; start the supervisor again/);
    expectAtRest(bridge);
  });

  test.each(["SIGTERM", "SIGINT", "SIGHUP"] as const)(
    "on %s, before presence is dropped, and the status is 0",
    async (signal) => {
      // Were presence dropped first, the subscriber would hear of it while the motors' orders linger.
      const { bus, bridge } = await driven("linger=200");
      bridge.process.kill(signal);
      expect(await bridge.status, bridge.log).toBe(0);
      expectAtRest(bridge);
      const gone = () => bus.leases("gone").filter((lease) => lease.participant !== "drive");
      await bus.peer.until(() => gone().length === 5);
      const parked = BigInt(/flush (\d+)/.exec(bridge.log)?.[1] ?? "no flush");
      for (const lease of gone()) expect(lease.at).toBeGreaterThan(parked);
    },
  );
});

test("each mode divides by the gear ratio, and a position motor moves again after Stop", async () => {
  const motor = (command: string) => ({ motor: { kind: "motor", command, gear_ratio: -2 } });
  const bundle = bundleOf(manifestWith({ p: motor("position"), t: motor("torque"), v: motor("velocity") }));
  const bus = await Bus.start();
  const drive = new Producer(bus).ready();
  const bridge = startBridge(bus.flags(bundle), standIn(worldWith(["p", "t", "v"].map(joint).join(" ")), "pace=4000"));
  const expectOrders = async (commands: unknown[], orders: string[]) => {
    const [p, t, v] = commands;
    drive.command({ p, t, v });
    const now = () => ["p", "t", "v"].map((name) => ordersOf(bridge, `${name}.motor`).at(-1));
    await bridge.until(() => now().join() === orders.join(), orders.join());
  };
  await expectOrders(
    [{ Position: 1 }, { Torque: 0.5 }, { Velocity: 3 }],
    ["position -0.5", "torque -0.25", "velocity -1.5"],
  );
  await expectOrders(["Stop", { Stop: null }, "Stop"], ["velocity 0", "torque 0", "velocity 0"]);
  await expectOrders([{ Position: -3 }, "Stop", "Stop"], ["position 1.5", "torque 0", "velocity 0"]);
});

describe("a start that fails stops the motors that an earlier controller left turning", () => {
  const nowhere = () => `unixsock-stream/${join(temporaryFolder(), "none.sock")}`;

  test("with no router", async () => {
    const endpoint = nowhere();
    const bridge = await runBridge(
      ["--bundle-root", rover.folder, "--connect", endpoint],
      standIn(rover.world, "used=5"),
      1,
    );
    expect(bridge.log).toContain(`error: no router answers at ${endpoint}; start the robot's supervisor`);
    expectAtRest(bridge);
  });

  test("with an endpoint that is none", async () => {
    const flags = ["--bundle-root", rover.folder, "--connect", 'no"where'];
    const bridge = await runBridge(flags, standIn(rover.world, "used=5"), 1);
    expect(bridge.log).toContain('error: `no"where` is not an endpoint; write one as tcp/127.0.0.1:7447');
    expectAtRest(bridge);
  });

  test("with a router that is not Phoxal's", async () => {
    const bus = await Bus.start({ id: "abc" });
    const bridge = await runBridge(bus.flags(rover.folder), standIn(rover.world, "used=5"), 1);
    expect(bridge.log).toContain("is not Phoxal's");
    expectAtRest(bridge);
  });

  test("with devices that are missing or wrong, all of which it names, and no driver is ever Ready", async () => {
    const manifest = JSON.parse(roverManifest());
    const { capabilities } = manifest.component_types.receiver;
    capabilities.fix.kind = "gyroscope";
    capabilities.fox = { kind: "gnss", publish_rate_hz: 1 };
    const bus = await Bus.start();
    const bridge = await runBridge(bus.flags(bundleOf(manifest)), standIn(rover.world, "used=5"), 1);
    expect(bridge.err.filter((line) => line.includes("error"))).toEqual([
      "arche-webots: error: the manifest's gyroscope gps.fix: the device `gps.fix` is of type GPS, not Gyro",
      "arche-webots: error: the manifest's gnss gps.fox: the robot has no device named `gps.fox`; did you mean `gps.fix`?",
    ]);
    expectAtRest(bridge);
    await bus.settle();
    expect(bus.leases("alive")).toEqual([]);
  });

  test("with a camera of another size", async () => {
    const camera = { kind: "camera", publish_rate_hz: 1, mode: "rgb", width_px: 4, height_px: 2 };
    const bundle = bundleOf(
      manifestWith({ a: { camera, motor: { kind: "motor", command: "velocity", gear_ratio: 1 } } }),
    );
    const world = worldWith(`${joint("a")} Camera { name "a.camera" width 2 height 4 }`);
    const bridge = await runBridge(["--bundle-root", bundle, "--connect", nowhere()], standIn(world, "used=5"), 1);
    expect(bridge.log).toContain("`a.camera` has 2 by 4 pixels, not 4 by 2");
    expectAtRest(bridge);
  });
});

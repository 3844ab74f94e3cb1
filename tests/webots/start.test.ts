// What is read and refused before the world steps: the command line, the manifest and libController.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { environment } from "../../tools/dev/setup/environments.mjs";
import { archecPath, root, temporaryFolder } from "../support/archec.ts";
import { bundleOf, Child, rover, roverManifest, runBridge, standIn, standInHome, variantFolder } from "./bridge.ts";

const withNoRouter = (bundle: string) => [
  "--bundle-root",
  bundle,
  "--connect",
  `unixsock-stream/${join(temporaryFolder(), "none")}`,
];

test.each([
  [[], "give --model FILE, or --bundle-root DIR and --connect ENDPOINT"],
  [["--bundle-root", "."], "go together"],
  [["--plant"], "--plant is for a model; add --model FILE"],
  [["--model", "m", "--plant", "--seed", "3"], "--seed does not go with --plant; give it to archec"],
  [["--modle", "m"], "there is no flag `--modle`; did you mean `--model`?"],
  [["--model m.arche"], "is one argument; make the flag and its value two"],
  [["--model"], "--model needs a value"],
  [["--model", "--plant"], "--model needs a value"],
  [["--model", "a", "--model", "b"], "--model is given twice"],
  [["--model", "m", "--for", "soon"], "--for: "],
  [["m.arche"], "add --model"],
  [["--model", "examples/lift.arche"], "has no `plant webots { … }` block"],
  [["--model", rover.model, "--system", "InMujoco"], "choose another system with --system"],
  [["--bundle-root", "examples", "--connect", "x"], "examples/manifest.json: there is no such file"],
  [["--bundle-root", "examples/rover/manifest.json", "--connect", "x"], "name the folder"],
])("%j is refused", async (args, message) => {
  const bridge = await runBridge(args, standIn(rover.world), 2);
  expect(bridge.log).toContain(message);
  expect(bridge.log).not.toContain("stand-in");
});

test("--help names every flag that the docs do, and --version gives the package's", async () => {
  const help = (await runBridge(["--help"], {})).out.join("\n");
  const flags = readFileSync(join(root, "docs/webots.md"), "utf8").match(/(?<=^\| `)--[a-z-]+/gm) ?? ["none"];
  for (const flag of flags) expect(help).toContain(flag);
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  expect((await runBridge(["--version"], {})).out).toEqual([`arche-webots ${version}`]);
});

describe("a manifest", () => {
  const wheel = "component_types.wheel.capabilities";
  test.each([
    ['"id": "rover",', '"id": "rover"', "not valid JSON: at line 4"],
    ["manifest/v0", "manifest/v1", 'schema is "phoxal/manifest/v1", and this version reads only "phoxal/manifest/v0"'],
    ['"components"', '"component"', "components is missing; is `component` meant to be it?"],
    [
      '"type": "imu_board"',
      '"type": "imu_bord"',
      'components.imu.type cannot be "imu_bord"; did you mean `imu_board`?',
    ],
    ['"driver"', '"drivers"', "components.front.drivers is unknown; did you mean `driver`?"],
    ['"driver": null', '"driver": false', "components.pack.driver must be an object, not false"],
    ['"front": {', '"Front/**": {', "components.Front/** is not a valid name"],
    ['"front": {', '"a__b": {', "components.a__b has `__` in its name"],
    ['"front": {', '"gps": {', 'the key "gps" is given twice'],
    ['"kind": "gnss"', '"kind": "led"', "capabilities.fix is of the kind `led`, which no participant may command"],
    ['"kind": "gnss"', '"kind": "speaker"', "capabilities.fix is of the kind `speaker`"],
    ['"kind": "gnss"', '"kind": "gps"', 'fix.kind cannot be "gps"'],
    [
      '"kind": "gnss"',
      '"kind": "battery", "voltage_v": 1, "capacity_ah": 1',
      "gps.fix and pack.battery are both batteries",
    ],
    ['"publish_rate_hz": 50', '"publish_rate_hz": 0', `${wheel}.encoder.publish_rate_hz must be a rate in Hz`],
    ['"publish_rate_hz": 50', '"publish_rate_hz": "50"', 'from 1e-6 up, not "50"'],
    ['"gear_ratio": 1', '"gear_ratio": 0', `${wheel}.encoder.gear_ratio must be a number other than 0`],
    ['"command": "velocity"', '"command": "Velocity"', "did you mean `velocity`?"],
    ['"min_range_m": 0', '"min_range_m": 3', "max_range_m is less than `min_range_m`"],
    ['"simulation": null', '"simulation": { "capabilities": { "batery": {} } }', "batery is not one of the type's"],
    ['"simulation": null', '"simulation": { "capabilities": { "battery": { "kind": "imu" } } }', 'must be "battery"'],
  ])("with %s as %s is refused before Webots is loaded", async (from, to, message) => {
    const bundle = bundleOf(roverManifest().replace(from, to));
    const { err } = await runBridge(withNoRouter(bundle), standIn(rover.world), 2);
    expect(err).toEqual([expect.stringContaining(`arche-webots: error: ${bundle}/manifest.json: `)]);
    expect(err[0]).toContain(message);
  });

  test("reads the same however it was saved, and with a led on a type that is not mounted", async () => {
    const text = roverManifest();
    const windows = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const saved = [
      text,
      windows,
      Buffer.from(windows, "utf16le"),
      Buffer.from(windows, "utf16le").swap16(),
      text.replaceAll("  ", "\u00A0\u00A0"),
      text.replace(
        '"component_types": {',
        '"component_types": { "lamp": { "capabilities": { "a": { "kind": "led" } } },',
      ),
    ];
    for (const bytes of saved) {
      const { err } = await runBridge(
        withNoRouter(bundleOf(bytes)),
        { ...standIn(rover.world), ARCHE_LOG: "debug" },
        1,
      );
      expect(err).toContain("arche-webots: debug: front.range: sampled every 40ms, published every 40ms");
      expect(err.filter((line) => line.includes("published every"))).toHaveLength(6);
    }
  });
});

describe("libController", () => {
  const model = ["--model", rover.model];

  test("that is not in WEBOTS_HOME is said to be missing", async () => {
    const home = temporaryFolder();
    const { log } = await runBridge(model, { WEBOTS_HOME: home }, 1);
    expect(log).toContain(`cannot find libController: WEBOTS_HOME is ${home}, which has no `);
  });

  const hasWebots = ["/usr/local/webots", "/snap/webots", "/Applications/Webots.app"].some(existsSync);
  test.skipIf(hasWebots)("that is nowhere is said to be missing", async () => {
    const { log } = await runBridge(model, { WEBOTS_HOME: undefined }, 1);
    expect(log).toMatch(/cannot find libController: WEBOTS_HOME is not set, .*; install Webots R2025a/);
  });

  test.runIf(process.platform === "linux")("that is no library says why", async () => {
    const { log } = await runBridge(
      model,
      { WEBOTS_HOME: temporaryFolder({ "lib/controller/libController.so": "text" }) },
      1,
    );
    expect(log).toMatch(/cannot load libController: .*; set WEBOTS_HOME/);
  });

  test.runIf(process.platform === "linux").each([
    [
      "a call came from a second thread",
      "t = threading.Thread(target=wb.wb_robot_step, args=[10]); t.start(); t.join()",
    ],
    ["gps.fix was read, but not enabled", "wb.wb_gps_get_values(wb.wb_robot_get_device(b'gps.fix'))"],
  ])("as the tests have it fails when %s", async (message, misuse) => {
    const script = `import ctypes, sys, threading; wb = ctypes.CDLL(sys.argv[1]); wb.wb_robot_init(); ${misuse}`;
    const python = new Child(
      "python3",
      ["-c", script, join(standInHome, "lib/controller/libController.so")],
      standIn(rover.world),
    );
    expect(await python.status).toBe(99);
    expect(python.log).toContain(message);
  });
});

test.each([
  [{}, ["info", "error"]],
  [{ ARCHE_LOG: "DEBUG" }, ["debug", "info", "error"]],
  [{ RUST_LOG: "warn,zenoh_link_unixsock_stream=error" }, ["error"]],
  [{ RUST_LOG: "debug", ARCHE_LOG: "off" }, ["error"]],
  [{ ARCHE_LOG: "loud" }, ["warning", "info", "error"]],
  [{ ARCHE_LOG: "error,zenoh=warn" }, ["warning", "error"]],
])("with %j the log has %j, and standard output stays empty", async (env, levels) => {
  const { out, log } = await runBridge(withNoRouter(rover.folder), { ...standIn(rover.world), ...env }, 1);
  expect([...new Set(log.match(/(?<=^arche-webots: )\w+/gm))]).toEqual(levels);
  expect(out).toEqual([]);
});

describe.runIf(process.platform === "linux")("linking", () => {
  const librariesOf = (program: string) => execFileSync("ldd", [program], { encoding: "utf8" });

  test("archec has no Zenoh", () => {
    expect(librariesOf(archecPath)).not.toContain("zenoh");
  });

  test("an installed arche-webots takes Zenoh from its own prefix, where its licence is", async () => {
    const prefix = temporaryFolder();
    const cmake = join(await environment("build"), "bin", "cmake");
    execFileSync(cmake, ["--install", join(variantFolder, "tools/webots"), "--prefix", prefix]);
    const program = join(prefix, "bin/arche-webots");
    const places = librariesOf(program).match(/(?<==> ).*(?= \()/g) ?? [];
    expect(places.filter((place) => !/^(\/usr)?\/lib/.test(place))).toEqual([
      `${prefix}/bin/../lib/arche-sim/libzenohc.so`,
    ]);
    expect(execFileSync(program, ["--version"], { env: {}, encoding: "utf8" })).toContain("arche-webots");
    expect(readFileSync(join(prefix, "share/doc/arche-sim/libzenohc/LICENSE"), "utf8")).toContain("Apache");
  });
});

// The ways in which a user relies on a release. Each takes a build, `{ bin, package }`, and gives what the user sees.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const frozen = fileURLToPath(new URL("frozen", import.meta.url));
const counter = "packages/ada/counter/main.arche";

/** A set is an object, so that a new member is a new key. */
const setOf = (names) => Object.fromEntries([...names].sort().map((name) => [name, true]));
const matches = (text, pattern) => setOf([...text.matchAll(pattern)].map((match) => match[1]));
const linesOf = (text) => text.split("\n").slice(0, -1);

/** The wording of a message is no promise, but its field is. */
function parseResult(text) {
  return JSON.parse(text, function (key, value) {
    const isWording = key === "reason" || (key === "text" && "at" in this && !("ok" in this));
    return isWording && typeof value === "string" ? "(words)" : value;
  });
}

/** How each output file is seen, by its extension. */
const views = {
  csv: linesOf,
  vcd: (text) => linesOf(text).filter((line) => !line.startsWith("$version")),
  json: parseResult,
  jsonl: (text) => ({ start: JSON.parse(linesOf(text)[0]), later: linesOf(text).slice(1).map(parseResult) }),
  xml: (text) => matches(text, /(<\w+|\b(?:name|classname|tests|failures|errors)="[^"]*")/g),
  py: (text) => text.startsWith("#!"),
  html: (text) => matches(text, /(<!doctype html>|A tally|It adds what it is sent|1\.2\.3|MIT-0|arithmetic)/gi),
};

/** Runs a line of the shell among copies of the frozen files, and reads the `files` that it wrote. */
function command(line, { files = [], stdout = line.includes("--json") ? parseResult : linesOf } = {}) {
  const use = (build) => {
    const cwd = realpathSync(mkdtempSync(join(tmpdir(), "arche-promise-")));
    try {
      cpSync(frozen, cwd, { recursive: true });
      const env = { ...process.env, PATH: `${build.bin}:${process.env.PATH}`, PACKAGE: build.package };
      const run = spawnSync("sh", ["-c", line], { cwd, env, encoding: "utf8", timeout: 60_000 });
      if (run.status === null || run.status > 2) throw new Error(`${line}: ${run.error ?? run.stderr}`);
      const read = (file) => views[file.split(".").at(-1)](readFileSync(join(cwd, file), "utf8").replaceAll(cwd, "."));
      const written = files.map((file) => [file, read(file)]);
      return { status: run.status, stdout: run.stdout && stdout(run.stdout), files: Object.fromEntries(written) };
    } finally {
      rmSync(cwd, { recursive: true });
    }
  };
  return [line, use];
}

const unread = { stdout: () => "(words)" };
const flagsOf = (program) => command(`${program} --help`, { stdout: (text) => matches(text, /\s(--?[a-z][a-z-]*)/g) });
const withPlant = (example, flags = "") =>
  command(`archec sim examples/${example} --plant plant.py --for 100ms --json${flags}`, { files: ["requests.jsonl"] });
const examples = readdirSync(join(frozen, "examples")).filter((name) => name.endsWith(".arche"));

const commands = [
  ...examples.sort().map((name) => command(`archec sim examples/${name} --json`)),
  ...["arm/main", "arm/python", "arm/typescript", "rover/main"].map((name) => withPlant(`${name}.arche`)),
  withPlant("wall-avoider/main.arche", " --keyframe cornered --plant-timeout 1min"),
  withPlant("rover/main.arche", " --system InMujoco"),
  command("archec sim examples/arm/main.arche --json"),
  command("archec gen examples/rover/main.arche --target mujoco --system InMujoco --out made", {
    files: ["made/mujoco/plant_bridge.py", "made/mujoco/bindings.json"],
    ...unread,
  }),

  command(`archec sim ${counter} --inputs counter.inputs.json`),
  command(`archec sim ${counter} --inputs counter.inputs.json --json`),
  command("archec sim examples/mass-on-a-spring.arche --inputs spring.inputs.json --for 1s --json"),
  command('node "$PACKAGE/archec.js" sim examples/mass-on-a-spring.arche --inputs spring.inputs.json --for 1s'),

  command(`archec sim examples/lift.arche --send '9s lift.panel CALL {"floor":5}' --for 20s`),
  command("archec sim examples/lossy-link.arche --seed 5 --quiet --watch sender.retries,receiver.duplicates"),
  command("archec sim examples/cruise-control.arche --for 1s --keyframe cruising --set car.slope=0.05"),
  command("archec sim examples/mass-on-a-spring.arche --for 2s --push '1s hand.F 20 50ms' --csv - --every 250ms"),
  command("archec sim examples/traffic-crossing.arche --quiet --csv run.csv --vcd run.vcd --html run.html", {
    files: ["run.csv", "run.vcd", "run.html"],
  }),
  command(`archec sim ${counter} --test --json --junit report.xml`, { files: ["report.xml"] }),
  command(`archec sim ${counter} --test --json --case TC-PASS --seeds 3..4 --jobs 2`),
  command(`archec sim ${counter} --case TC-PASS`),
  command("archec check examples/watchdog.arche", unread),
  command("archec check examples/absent.arche", unread),
  command("archec physics examples/two-tanks.arche", unread),
  command("archec notices", unread),
  command("archec --version", unread),
  command("archec store site packages --out site", {
    files: ["site/index.html", "site/p/ada/counter.html", "site/p/ada/counter.sim.html"],
    ...unread,
  }),
  ...["archec", "archec sim", "archec gen", "archec store site", "arche-webots"].map(flagsOf),
];

const importPackage = (build) => import(pathToFileURL(join(build.package, "index.js")).href);
const readFile = (path) => readFileSync(join(frozen, path));
const typesOf = (object, names) => Object.fromEntries(names.map((name) => [name, typeof object[name]]));

/** The names that a file of declarations exports, with those of its `export *`. */
function declaredIn(file) {
  const text = readFileSync(file, "utf8");
  const lists = [...text.matchAll(/^export (?:type )?\{(.*?)\}/gms)].flatMap(([, names]) => names.match(/\w+/g) ?? []);
  const passedOn = [...text.matchAll(/^export (?:type )?\* from "(.*)\.[jt]s"/gm)];
  return Object.assign(
    setOf(lists),
    matches(text, /^export (?:declare )?(?:class|const|function|interface|type) (\w+)/gm),
    ...passedOn.map(([, path]) => declaredIn(join(dirname(file), `${path}.d.ts`))),
  );
}

async function packageExports(build) {
  const exported = await importPackage(build);
  const sim = await exported.load(readFile(counter));
  return {
    values: typesOf(exported, Object.keys(exported)),
    types: declaredIn(join(build.package, "types/package/index.d.ts")),
    archeSim: typesOf(sim, Object.keys(sim)),
  };
}

async function loading(build) {
  const { load } = await importPackage(build);
  const file = "examples/cruise-control.arche";
  const choices = { keyframe: "cruising", set: { "car.slope": 0.05 }, seed: 2n ** 64n - 1n, duration: "500ms" };
  const sim = await load(readFile(file), { file, readFile, onDiagnostic: () => {}, ...choices });
  sim.watch("car.speed");
  sim.step();
  const first = sim.now;
  sim.seek(sim.end);
  sim.stepBy(-1e8);
  const { now, end, playing, speed, trace, series } = sim;
  return { first, now, end, playing, speed, trace, series, range: sim.traceRange(0, 1e8), got: sim.get("car.speed") };
}

async function replaying(build) {
  const { load, open } = await importPackage(build);
  const { inputs } = JSON.parse(readFile("counter.inputs.json"));
  const sim = await load(readFile(counter), { inputs, system: "Tally" });
  sim.seek(5e6);
  sim.inject("counter", "rx", "ADD", { n: 2, wide: 2n ** 63n });
  const spring = await open(readFile("examples/mass-on-a-spring.arche"));
  spring.api.push("hand.F", 3, 1e7);
  return parseResult(JSON.stringify({ trace: sim.trace, inputs: [...sim.inputs, ...spring.api.inputs] }));
}

async function checking(build) {
  const { check, load, ModelError } = await importPackage(build);
  const source = "system S { part a: Absent }";
  const worded = ({ message, text, ...rest }) => ({ ...rest, message: typeof message, text: typeof text });
  const { diagnostics, ...rest } = await check(source, { file: "bad.arche", readFile });
  const refusal = await load(source).catch((error) => error);
  return {
    check: { ...rest, diagnostics: diagnostics.map(worded) },
    refusal: { isModelError: refusal instanceof ModelError, diagnostics: refusal.diagnostics.map(worded) },
  };
}

export const uses = {
  ...Object.fromEntries(commands),
  "the package's exports": packageExports,
  "the package's load": loading,
  "the package's saved inputs": replaying,
  "the package's check": checking,
};

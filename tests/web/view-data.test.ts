// The engine writes the views' data in C++, and web/ declares its types by hand. This holds the two together, with the
// TypeScript compiler as the judge: real data must fit the types, and every part of the types must occur in real data.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Engine } from "../../web/src/index.ts";
import { root, temporaryFolder } from "../support/archec.ts";
import { loadSimulator } from "../support/simulator.ts";

const MODEL = join("tests", "web", "models", "every-view.arche");
const MS = 1e6;

/** Values that the engine gave, by the type that they are read as. */
type Samples = Record<string, unknown[]>;

const DECLARED_IN: Record<string, string> = {
  ModelView: "view/model.ts",
  MachineFrame: "view/frame.ts",
  Flight: "view/frame.ts",
  RunStatus: "view/frame.ts",
  Collections: "view/frame.ts",
  WaitsFrame: "view/frame.ts",
  TraceFrame: "view/frame.ts",
  Watched: "plot-engine.ts",
  FaultsFrame: "view/platform.ts",
  ScheduleFrame: "view/platform.ts",
  TimingTable: "view/platform.ts",
};

/** What the types allow and this model's run does not give. */
const NEVER_SEEN = [
  // It stays for hosts that read it.
  "TraceFrame.keptFrom: number",
  // Only while a long run is searched, which tests/replay/trace_view_test.cpp covers.
  "TraceFrame.progress: number",
];

/** Only a plant's reading makes an `input` event. */
async function recordedEngine(): Promise<Engine> {
  const opening = { period: MS, sensors: ["probe.out"], actuators: [], messages: [{ from: "probe.out", msg: "ALL" }] };
  const plant = `read request; echo '${JSON.stringify(opening)}'; while read request; do echo '{}'; done`;
  const path = join(temporaryFolder({ "plant.sh": plant }), "plant.sh");
  const [{ engine }] = await loadSimulator(MODEL, ["--for", "0s", "--plant", `sh '${path}'`]);
  return engine;
}

/** A run that has had every kind of fault, and has missed a deadline. */
async function platformEngine(): Promise<Engine> {
  const [{ engine }] = await loadSimulator(join("tests", "fuzz", "platform.arche"), ["run"]);
  engine.fault("crash", ["gauge"], undefined);
  engine.fault("freeze", ["node[0]"], undefined);
  engine.fault("cut", ["node[0].tx", "node[1].rx"], undefined);
  while (!engine.native.seek(2.5 * MS, 1e6));
  return engine;
}

/** What the views show at several times of a run whose bodies wait, hold locks and defer messages. */
async function waitingSamples() {
  const [{ engine }] = await loadSimulator(join("tests", "fuzz", "waiting.arche"));
  const client = engine.model.parts.findIndex(({ name }) => name === "client");
  const moments = Array.from({ length: 80 }, (_, step) => {
    while (!engine.native.seek((step * MS) / 2, 1e6));
    return { waits: engine.waits(), collections: engine.collections(client) };
  });
  const deferrals = engine.rows({ part: -1, kinds: ["deferred"], text: "" }, 0, 0, 40);
  return { model: engine.model, moments, deferrals };
}

const firstRows = (engine: Engine) => engine.rows({ part: -1, kinds: [], text: "" }, 0, 0, 40);

async function takeSamples(): Promise<Samples> {
  const [{ engine }] = await loadSimulator(MODEL);
  const lamp = engine.model.parts.findIndex(({ name }) => name === "board.lamp");
  const statuses = [engine.status()];
  engine.watch("board.lamp.state");
  engine.watch("board.lamp.count");
  engine.inject("board", "rx", "PING", {});
  engine.push("supply.V", 1, null);
  const flights = engine.flights(0);
  while (!engine.native.seek(20 * MS, 1e6));
  const timed = await platformEngine();
  const waiting = await waitingSamples();
  timed.plots.native.recordSchedule({ isWhole: true, from: 0, to: 3 * MS, grain: 1, firstLane: 0, laneCount: 9 }, 1e6);
  return {
    ModelView: [engine.model, timed.model, waiting.model],
    Collections: waiting.moments.map(({ collections }) => collections),
    WaitsFrame: waiting.moments.map(({ waits }) => waits),
    MachineFrame: [engine.machine(lamp)],
    Flight: flights,
    RunStatus: [...statuses, engine.status()],
    TraceFrame: [firstRows(engine), firstRows(await recordedEngine()), firstRows(timed), waiting.deferrals],
    Watched: engine.plots.watches(),
    FaultsFrame: [timed.faults()],
    ScheduleFrame: [{ ...timed.plots.schedule(), firstLane: 0, rough: false }],
    TimingTable: timed.timing(),
  };
}

/** Each leaf of a value as `path: type`, and a string as `path: "text"` too. `Leaves` below does the same to a type. */
function leavesOf(value: unknown, path: string): string[] {
  if (value === null) return [`${path}: null`];
  if (typeof value === "string") return [`${path}: string`, `${path}: "${value}"`];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, `${path}[]`));
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, `${path}.${key}`));
}

// A ValueType holds others, so the walk stops one level inside it.
const LEAVES = `type Leaves<T, Path extends string> =
  Path extends \`\${string}.type.\${"element" | "fields"}\` ? never
  : T extends undefined ? never
  : T extends null ? \`\${Path}: null\`
  : T extends boolean ? \`\${Path}: boolean\`
  : T extends number ? \`\${Path}: number\`
  : T extends string ? (string extends T ? \`\${Path}: string\` : \`\${Path}: "\${T}"\`)
  : T extends (infer Item)[] ? Leaves<Item, \`\${Path}[]\`>
  : { [Key in keyof T & string]: Leaves<T[Key], \`\${Path}.\${Key}\`> }[keyof T & string];`;

/** What the compiler says of the samples. */
function complaints(samples: Samples): string {
  const lines = [LEAVES];
  for (const [type, values] of Object.entries(samples)) {
    const seen = new Set([...values.flatMap((value) => leavesOf(value, type)), ...NEVER_SEEN]);
    lines.push(
      `import type { ${type} } from ${JSON.stringify(join(root, "web", "src", DECLARED_IN[type] ?? ""))};`,
      `const given${type}: ${type}[] = ${JSON.stringify(values, null, 1)};`,
      `type Seen${type} = ${[...seen].map((leaf) => JSON.stringify(leaf)).join(" | ")};`,
      `const neverGiven${type}: "nothing" = "" as unknown as Exclude<Leaves<${type}, "${type}">, Seen${type}>;`,
    );
  }
  const folder = temporaryFolder({ "samples.ts": lines.join("\n") });
  const project = { extends: join(root, "tsconfig.json"), compilerOptions: { types: [] }, include: ["samples.ts"] };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(project));
  const compiler = join(root, "node_modules", ".bin", "tsc");
  const { status, stdout, stderr } = spawnSync(compiler, ["--project", "."], { cwd: folder, encoding: "utf8" });
  return status === 0 ? "" : `status ${status}: ${stdout}${stderr}`;
}

test("the engine's view data has just the types that web/ declares", async () => {
  expect(complaints(await takeSamples())).toBe("");
});

test("a field that is gained, lost or retyped is noticed", async () => {
  const { MachineFrame: machines = [], TraceFrame: traces = [], Watched: watched = [] } = await takeSamples();
  const without = (values: unknown[], key: string) =>
    JSON.parse(JSON.stringify(values, (name, value) => (name === key ? undefined : value)));
  const said = complaints({
    MachineFrame: [{ ...Object(machines[0]), gained: 1 }],
    Watched: [...without(watched, "thinned"), { ...Object(watched[0]), name: 7 }],
    TraceFrame: without(traces, "why"),
  });
  expect(said).toMatch(/"gained".* does not exist/);
  expect(said).toMatch(/'thinned' is missing/);
  expect(said).toMatch(/'number' is not assignable to type 'string'/);
  // Leaving out an optional field fits the type, but then it never occurs.
  expect(said).toContain("TraceFrame.rows[].why: string");
});

test("a row's kind is a number in C++, and has the same name in web/ as in the trace", async () => {
  const [{ engine }] = await loadSimulator(MODEL);
  engine.push("supply.V", 1, null);
  while (!engine.native.seek(5 * MS, 1e6));
  for (const each of [engine, await recordedEngine(), await platformEngine()]) {
    expect(firstRows(each).rows.map(({ kind }) => kind)).toEqual(each.trace().map(({ kind }) => kind));
  }
});

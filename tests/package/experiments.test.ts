// One compiled model, run many times, against the native command line.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, load } from "arche-sim";
import { expect, test } from "vitest";
import { archec, root, temporaryFolder } from "../support/archec.ts";
import { runNatively } from "../support/page.ts";

const RAFT = "examples/raft.arche";
const source = (file: string) => readFileSync(join(root, file));
const raft = (options = {}) => compile(source(RAFT), { file: RAFT, platform: true, ...options });
const native = (...flags: string[]) => JSON.parse(archec(["run", RAFT, "--json", ...flags]).stdout);

test("each run is the native one, whichever seed and settings came before", async () => {
  const model = await raft({ set: { timeout: "200ms" }, duration: "2s" });
  for (const [seed, bug] of [
    [1, "None"],
    [2, "None"],
    [2, "TrustsAnyLog"],
    [1, "None"],
  ] as const) {
    const { events, final, end } = native(
      "--for",
      "2s",
      "--seed",
      `${seed}`,
      "--set",
      "timeout=200ms",
      "--set",
      `bug=${bug}`,
    );
    expect(model.run({ seed, set: { bug }, trace: true })).toEqual({ seed, events, final, end });
  }
  expect(model.run({ duration: 0, watch: ["node[1].id"] })).toEqual({
    seed: 1,
    events: [],
    end: 0,
    final: { "node[1].id": 1 },
  });
});

test("cases and sweeps give the native verdicts and figures", async () => {
  const model = await raft();
  expect(model.cases.map(({ id }) => id)).toEqual(["TC-CHURN"]);
  const expected = native("--seeds", "1..8", "--set", "bug=TrustsAnyLog");
  expect(expected.failed).toBeGreaterThan(0);
  for (const each of expected.cases) each.reproduce = null;
  expect(model.test({ seeds: [1, 8], set: { bug: "TrustsAnyLog" } })).toEqual(expected);
  const flags = [
    "--sweep",
    "bug=None,TrustsAnyLog",
    "--sweep",
    "timeout=100ms..200ms:100ms",
    "--watch",
    "node[0].term",
  ];
  const sweep = { bug: ["None", "TrustsAnyLog"], timeout: "100ms..200ms:100ms" };
  expect(model.sweep({ sweep, watch: ["node[0].term"], seeds: [1, 3], test: true })).toEqual(
    native(...flags, "--seeds", "1..3", "--test"),
  );
});

test("a shrunk run replays from its file", async () => {
  const file = join(temporaryFolder(), "shrunk.json");
  const { shrunk } = native("--seeds", "1..8", "--set", "bug=TrustsAnyLog", "--shrink", file);
  const model = await raft({ set: { bug: "TrustsAnyLog" } });
  const inputs = JSON.parse(readFileSync(file, "utf8"));
  expect(model.test({ inputs }).cases[0].reason).toBe(shrunk.reason);
  const sim = await model.load({ inputs });
  sim.seek(sim.end);
  expect(sim.trace).toEqual(native("--set", "bug=TrustsAnyLog", "--inputs", file).events);
});

test.each([
  ["run", { sed: 1 }, "there is no option `sed`"],
  ["run", { set: { bugg: "None" } }, "did you mean `bug`?"],
  ["run", { watch: ["node[9].term"] }, "node[9]"],
  ["test", { case: "TC-CHURM" }, "did you mean `TC-CHURN`?"],
  ["test", { seeds: [5, 1] }, "must go upwards"],
  ["sweep", { sweep: {} }, "needs a name and its values"],
  ["sweep", { sweep: { bug: [] } }, "a value is missing"],
])("%s(%j) throws, and the model goes on working", async (call, options, text) => {
  const model = await raft();
  expect(() => model[call](options)).toThrow(text);
  expect(model.run({ duration: 0 }).end).toBe(0);
});

test("an assignment is an input like any other", async () => {
  const sim = await load(source(RAFT), { duration: "1s" });
  sim.seek(5e8);
  sim.assign("node[2].term", 40);
  sim.assign("node[2].entries", [{ term: 3, value: 9 }]);
  expect(() => sim.assign("node[2].id", 1)).toThrow("is not a var");
  expect(() => sim.assign("node[2].term", "many")).toThrow("node[2].term");
  sim.seek(sim.end);
  expect(sim.get("node[0].term")).toBeGreaterThanOrEqual(40);
  const file = join(temporaryFolder({ "in.json": JSON.stringify(sim.inputs) }), "in.json");
  expect(sim.trace).toEqual(runNatively(RAFT, ["--for", "1s", "--inputs", file]).events);
});

test("with the compiler at hand, a param of a physical network can change too", async () => {
  const file = "examples/mass-on-a-spring.arche";
  const sim = await load(source(file), { duration: "2s" });
  sim.watch("mass.s");
  sim.pin();
  sim.rerun({ set: { "mass.m": 3 } });
  sim.seek(sim.end);
  expect(sim.get("mass.s")).toBe(runNatively(file, ["--for", "2s", "--set", "mass.m=3"]).final["mass.s"]);
  expect(sim.difference).toMatchObject({ pinned: expect.stringMatching(/^mass.s = /) });
  expect(() => sim.rerun({ set: { "mass.mm": 3 } })).toThrow("`mass` has no `mm`");
  expect(sim.now).toBe(sim.end);
});

// The package's functions, as a script under Node uses them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check, load, ModelError, open, Session } from "arche-sim";
import { expect, test, vi } from "vitest";
import { archec, archecOutput, root, temporaryFolder, temporaryModel } from "../support/archec.ts";
import { examples, runNatively } from "../support/page.ts";
import { randomPlatform } from "../support/random-platform.ts";

const CROSSING = "examples/traffic-crossing.arche";
const readFile = (path: string) => readFileSync(join(root, path));
const loadFile = (file: string, options = {}) => load(readFile(file), { file, readFile, ...options });

test.each([...examples, "examples/arm/main.arche"])("%s gives the native trace and final values", async (file) => {
  const { events, final } = runNatively(file, ["--for", "300ms"]);
  const sim = await loadFile(file, { duration: "300ms" });
  sim.seek(sim.end);
  expect(sim.trace).toEqual(events);
  expect(Object.fromEntries(Object.keys(final).map((name) => [name, sim.get(name)]))).toEqual(final);
});

test("hot code is compiled unless `interpret` is set, and the run is the same", async () => {
  const model = `component C { var x = 0.5  fn main() \`\`\`ts for (let i = 0; i < 1e5; i++) self.x = 3.9 * self.x * (1 - self.x); \`\`\` }
    system S { part c: C }`;
  let expected = 0.5;
  for (let i = 0; i < 1e5; i++) expected = 3.9 * expected * (1 - expected);
  const instances = vi.spyOn(WebAssembly, "Instance");
  for (const interpret of [true, false]) {
    const sim = await load(model, { interpret });
    sim.seek(sim.end);
    expect(sim.get("c.x")).toBe(expected);
    expect(instances.mock.results.some(({ type }) => type === "return")).toBe(!interpret);
  }
  instances.mockRestore();
});

test("check explains what keeps a body in QuickJS", async () => {
  const { diagnostics, explanations } = await check(`component C { var x: int32
    fn plain() \`\`\`ts self.x++; \`\`\`
    fn main() \`\`\`ts self.x = new Map().size; \`\`\` }`);
  expect(diagnostics).toEqual([]);
  expect(explanations).toMatchObject([
    { message: expect.stringContaining("C.main runs in QuickJS"), start: { line: 3 } },
  ]);
});

test("the options choose the run that the flags choose", async () => {
  const file = "examples/cruise-control.arche";
  const seed = 2n ** 64n - 1n;
  const sim = await loadFile(file, { keyframe: "cruising", set: { "car.slope": 0.05 }, seed, duration: 2e9 });
  sim.seek(sim.end);
  const flags = ["--keyframe", "cruising", "--set", "car.slope=0.05", "--seed", `${seed}`, "--for", "2s"];
  expect(sim.trace).toEqual(runNatively(file, flags).events);
});

test("`platform` gives the run of `archec run`, with its faults", async () => {
  const file = "examples/car-can.arche";
  const notes = [];
  const sim = await loadFile(file, { platform: true, onDiagnostic: ({ message }) => notes.push(message) });
  sim.seek(1e9);
  sim.fault("partition", ["dash", "body"]);
  sim.seek(sim.end);
  const { events, final } = runNatively(file, ["run", "--fault", "1s partition dash body"]);
  expect([sim.trace, notes]).toEqual([events, []]);
  expect(Object.fromEntries(Object.keys(final).map((name) => [name, sim.get(name)]))).toEqual(final);

  const quick = await loadFile(file, { onDiagnostic: ({ message }) => notes.push(message) });
  expect(notes).toContainEqual(expect.stringMatching(/can0.*`archec run` simulates it/));
  expect(() => quick.get("can0.load")).toThrow();
  await expect(loadFile(file, { platform: "on" })).rejects.toThrow('`platform` must be true or false, not "on"');
});

// Which allocation is the one to fail depends on their sizes, and for about one size in eight it is that of the error.
test("a TypeScript body that fills the memory stops alone, whatever it fills it with", async () => {
  for (let size = 3000; size < 3500; size += 24) {
    const sim = await load(`component H { fn main() \`\`\`ts
      const hoard: object[] = [];
      try { for (;;) hoard.push({ hoard, text: new Uint8Array(${size}) }); } catch { hoard.length = 1; }
    \`\`\` }
    system S { part h[2]: H }`);
    expect(
      sim.trace.map(({ text }) => text.includes("out of memory")),
      `${size}`,
    ).toEqual([true, true]);
  }
});

test.each(Array.from({ length: 40 }, (_, seed) => seed))(
  "random platform %i, scrubbed, gives the native run",
  async (seed) => {
    const file = temporaryModel(randomPlatform(seed));
    const faults = ["--fault", "5ms freeze p[1]", "--fault", "7ms resume p[1]"];
    const { events, final } = runNatively(file, ["run", "--for", "40ms", ...faults]);
    expect(events.filter(({ kind }) => kind === "error")).toEqual([]);
    const sim = await load(readFileSync(file), { file, platform: true, duration: "40ms" });
    for (const [ms, fault] of [[30], [5, "freeze"], [7, "resume"], [33], [11], [40]]) {
      sim.seek(ms * 1e6);
      if (fault) sim.fault(fault, "p[1]");
    }
    expect(sim.trace).toEqual(events);
    expect(Object.fromEntries(Object.keys(final).map((name) => [name, sim.get(name)]))).toEqual(final);
  },
);

test("a wrong fault throws, and changes nothing", async () => {
  const sim = await loadFile("examples/car-can.arche", { platform: true });
  expect(() => sim.fault("crush", "dash")).toThrow("did you mean `crash`?");
  expect(() => sim.fault("crash")).toThrow("`crash` takes one part or more");
  expect(() => sim.fault("crash", "dash", 3)).toThrow("`target` must be a name, not 3");
  expect(() => sim.fault("stuck", "dash.wheels.speed", 0)).toThrow("cannot stick");
  expect([sim.inputs, sim.get("dash.up")]).toEqual([[], true]);
});

test("one run's inputs replay in another, and the two share nothing", async () => {
  const first = await loadFile(CROSSING);
  first.seek(1e8);
  first.inject("controller", "button", "PRESS");
  first.seek(3e9);
  const second = await loadFile(CROSSING, { inputs: first.inputs });
  expect([first.now, second.now]).toEqual([3e9, 0]);
  second.seek(3e9);
  expect(second.trace).toEqual(
    runNatively(CROSSING, ["--for", "3s", "--send", "100ms controller.button PRESS"]).events,
  );
});

test("TypeScript bodies go back and forth in time", async () => {
  const file = "examples/bottling-typescript.arche";
  const sim = await loadFile(file);
  for (const time of [5e9, 1e9, sim.end]) sim.seek(time);
  expect(sim.trace).toEqual(runNatively(file).events);
});

test("it plays to the end with no screen", async () => {
  const sim = await loadFile(CROSSING, { duration: "50ms" });
  sim.play();
  await expect.poll(() => sim.playing, { timeout: 60_000 }).toBe(false);
  expect(sim.now).toBe(50e6);
});

test("a session gets frames, and the text trace comes in pieces that make archec's", async () => {
  const simulator = await open(readFile(CROSSING));
  const updates = [];
  new Session(simulator).subscribe((update) => updates.push(update.type));
  expect(updates).toEqual(["frame"]);
  let [whole, cursor] = ["", 0];
  for (const time of [0, 4e9, 4e9, 10e9]) {
    simulator.api.seek(time);
    const { text, next } = simulator.engine.traceText(cursor);
    [whole, cursor] = [whole + text, next];
  }
  expect(whole).toBe(archecOutput(["sim", CROSSING]));
});

test("a refused model rejects with what archec prints", async () => {
  const source = "component C { var x: int33 }\nsystem S { part c: C }";
  const { stderr } = archec(["sim", "model.arche"], { cwd: temporaryFolder({ "model.arche": source }) });
  const error = await load(source).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelError);
  expect(`${error.message}\n`).toBe(stderr);
  expect(error.diagnostics).toMatchObject([
    { severity: "error", file: "model.arche", start: { line: 1, column: 22 }, end: { line: 1, column: 27 } },
  ]);
});

test("what is not simulated is heard of", async () => {
  const heard = [];
  await load("cpu Main {}\nsystem S {}", { onDiagnostic: ({ severity, text }) => heard.push(severity, text) });
  expect(heard).toEqual(["note", "model.arche:1:1: not simulated: the cpu block Main; `archec run` simulates it\n"]);
});

test.each([
  [{ sead: 1 }, "there is no option `sead`"],
  [{ seed: -1 }, "`seed` must be"],
  [{ seed: 1.5 }, "`seed` must be"],
  [{ seed: 2n ** 64n }, "`seed` must be"],
  [{ duration: "5" }, "`duration`: "],
  [{ duration: 4e18 }, "`duration`: "],
  [{ duration: Number.NaN }, "`duration` must be"],
  [{ system: "Crosing" }, "did you mean `Crossing`?"],
  [{ set: { "controller.cycles": [1] } }, 'set["controller.cycles"]'],
  [{ set: { "controller.cycle": 1 } }, "did you mean"],
  [{ inputs: [{ t: 0, kind: "send", part: "nobody", port: "p", msg: "M" }] }, "nobody"],
  [{ readFile: "fs" }, "`readFile` must be a function"],
])("the options %o are refused", async (options, message) => {
  await expect(loadFile(CROSSING, options)).rejects.toThrow(message);
});

test("check gives places in UTF-16 units, however the text was saved", async () => {
  const source = '// é\nsystem S "🙂" { part c: Absent }\n';
  const windows = `\ufeff${source.replaceAll("\n", "\r\n")}`;
  const column = source.split("\n")[1].indexOf("Absent") + 1;
  for (const saved of [source, windows, Buffer.from(windows), Buffer.from(windows, "utf16le")]) {
    expect(await check(saved)).toMatchObject({
      diagnostics: [{ start: { line: 2, column }, end: { line: 2, column: column + 6 } }],
      systems: [{ name: "S", title: "🙂", start: { line: 2, column: 8 }, end: { line: 2, column: 9 } }],
    });
  }
});

test("check reads each import under one name, and never the unsaved file", async () => {
  const files = {
    "/m/lib/a.arche": 'import "../main.arche"\nimport "../lib/./b.arche"',
    "/m/lib/b.arche": "const = 1",
  };
  const result = await check('import "lib/a.arche"\nsystem S {}', {
    file: "/m/main.arche",
    readFile: (path) => files[path],
  });
  expect(result.files).toEqual(["/m/main.arche", "/m/lib/a.arche", "/m/lib/b.arche"]);
  expect(result.diagnostics.map(({ file }) => file)).toEqual(["/m/lib/b.arche"]);
  expect(result.systems.map(({ name }) => name)).toEqual(["S"]);
});

test.each([
  [undefined, "give the `readFile` option"],
  [() => undefined, "there is no such file"],
  [readFile, "there is no such file"],
  [async () => "", "not a promise"],
  [() => JSON.parse("{"), "JSON"],
])("an import that cannot be read is an error at its line", async (reader, message) => {
  const { diagnostics } = await check('\nimport "absent.arche"', { readFile: reader });
  expect(diagnostics).toMatchObject([{ start: { line: 2 }, message: expect.stringContaining(message) }]);
});

test("a duration may be years, and a time past 2^53 ns is a string", async () => {
  const file = "tests/page/models/seasons.arche";
  const inputs = [{ t: "31536000000000001", kind: "send", part: "barrel", port: "inlet", msg: "WATER", payload: {} }];
  const sim = await loadFile(file, { duration: "730d", inputs });
  sim.seek(sim.end);
  const flags = ["--for", "730d", "--send", "31536000000000001ns barrel.inlet WATER"];
  expect(sim.trace).toEqual(runNatively(file, flags).events);
  await expect(loadFile(file, { duration: "36526d" })).rejects.toThrow("100 years");
});

// TypeScript bodies in the page's QuickJS, against the native one.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archecOutput, root, temporaryFolder, temporaryModel } from "../support/archec.ts";
import { runNatively, usePages, writePage } from "../support/page.ts";
import { Random } from "../support/random.ts";
import { loadSimulator } from "../support/simulator.ts";

const modelOf = (body: string): string =>
  temporaryModel(`component C { fn main() \`\`\`ts\n${body}\n\`\`\` }\nsystem S { part c: C }`);

describe("in Chromium", () => {
  const open = usePages();

  async function traceInPage(model: string) {
    const { page } = await open(model);
    return JSON.parse(await page.evaluate("archeSim.seek(archeSim.end), JSON.stringify(archeSim.trace)"));
  }

  test("one example in three languages gives six identical traces", async () => {
    const { events } = runNatively("examples/bottling-arche.arche");
    expect(new Set(events.map((event) => event.kind))).toEqual(new Set(["state", "send", "drive", "log"]));
    for (const language of ["arche", "python", "typescript"]) {
      const model = `examples/bottling-${language}.arche`;
      expect(runNatively(model).events, language).toEqual(events);
      expect(await traceInPage(model), language).toEqual(events);
    }
  });

  test("a chaotic body is the same to the last bit", async () => {
    const model = "tests/languages/models/chaos.arche";
    const { events } = runNatively(model);
    expect(new Set(events.map((event) => event.text)).size).toBeGreaterThan(1900);
    expect(await traceInPage(model)).toEqual(events);
  });

  test("endless loops and endless allocation stop their own bodies alone", async () => {
    const model = "tests/models/typescript/stops.arche";
    expect(await traceInPage(model)).toEqual(runNatively(model).events);
  });

  test("the browser's stack has room for the stated depths of recursion", async () => {
    const model = "tests/models/typescript/recursion.arche";
    expect(await traceInPage(model)).toEqual(runNatively(model).events);
  });

  test("a body has the same globals as natively, and none of them leads out", async () => {
    const model = modelOf(`
      const outside = log.constructor("return this")();
      log(outside === globalThis, Object.getOwnPropertyNames(outside).sort().join(" "));
      outside.archeSim = "</script><script>window.reached = true</script>";
      log(outside.archeSim);`);
    const { events } = runNatively(model);
    expect(events[0].text).toMatch(/^true .* Map /);
    expect(events[0].text).not.toMatch(/window|document|fetch|WebAssembly|process|require|\bstd\b|\bos\b/);
    const { page } = await open(model);
    expect(await page.evaluate("[archeSim.trace, window.reached]")).toEqual([events, undefined]);
  });
});

test("only the page of a model with TypeScript carries QuickJS", () => {
  const carries = (name: string) =>
    readFileSync(writePage(`examples/${name}.arche`), "utf8").includes('id="arche-quickjs"');
  expect([carries("bottling-python"), carries("bottling-typescript")]).toEqual([false, true]);
});

test("archec needs no Node.js for it, and has the notices of what it uses", () => {
  expect(archecOutput(["sim", modelOf("log(<number>6 * 7)")], { env: { PATH: "" } })).toContain("log 42");
  expect(archecOutput(["notices"])).toMatch(/^quickjs \d[\s\S]*Fabrice Bellard[\s\S]*^sucrase \d/m);
});

const folder = join("tests", "models", "typescript");
const TESTED_ELSEWHERE = ["refused.arche", "stops.arche", "uncounted-recursion.arche"];
const runnable = readdirSync(join(root, folder)).filter((name) => !TESTED_ELSEWHERE.includes(name));

test.each(runnable)("the page's engine runs %s as archec does", async (name) => {
  const [{ api: sim }] = await loadSimulator(join(folder, name), ["--for", "1s"]);
  sim.seek(sim.end);
  expect(sim.trace).toEqual(runNatively(join(folder, name), ["--for", "1s"]).events);
});

test("scrubbing and sending across suspended awaits equals a native replay, and Reset forgets the globals", async () => {
  const model = "tests/languages/models/suspended.arche";
  const [{ api: sim }] = await loadSimulator(model);
  const random = new Random(3);
  sim.watch("a.total");
  for (let move = 0; move < 40; move++) {
    sim.stepBy(Math.round((random.next() - 0.35) * 2e8));
    if (random.chance(0.3)) sim.inject(random.pick(["a", "b"]), "rx", "ADD", { n: move });
    if (move === 20) sim.watch("b.total");
    if (random.chance(0.3)) sim.series;
  }
  sim.seek(sim.end);
  const inputs = join(temporaryFolder(), "inputs.json");
  writeFileSync(inputs, JSON.stringify(sim.inputs));
  const { events } = runNatively(model, ["--inputs", inputs]);
  expect(events.filter((event) => event.text?.startsWith("added")).length).toBeGreaterThan(2);
  expect(sim.trace).toEqual(events);
  expect(sim.traceRange(0, sim.end)).toEqual(events);

  sim.reset();
  sim.seek(sim.end);
  expect(sim.trace).toEqual(runNatively(model).events);
});

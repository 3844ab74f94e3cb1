// The page gives exactly the native events and final values, however it is stepped.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder, temporaryModel } from "../support/archec.ts";
import { examples, pageModel, runNatively, usePages } from "../support/page.ts";
import { Random } from "../support/random.ts";
import { randomModel } from "../support/random-model.ts";

const open = usePages();

const PLATFORM = join("tests", "fuzz", "platform.arche");
const FAULTS = [
  [0, "stuck", "gauge.out.n", 5],
  [1.1, "crash", "node[0]"],
  [2, "restart", "node[0]"],
  [2, "freeze", "node[2]"],
  [4.25, "resume", "node[2]"],
  [6, "partition", "node[0]", "gauge"],
  [7, "cut", "node[1].tx"],
  [15, "heal"],
];

/** Runs in the page. Each move is a call and a share of the run's length. */
function wander({ moves, names }) {
  const sim = window.archeSim;
  for (const [move, share] of moves) {
    const ns = Math.round(share * sim.end);
    if (move === "seek") sim.seek(ns);
    if (move === "forward") sim.stepBy(Math.round(ns / 20));
    if (move === "back") sim.stepBy(-Math.round(ns / 20));
    if (move === "step") for (let count = 0; count < 5; count++) sim.step();
    if (move === "watch") {
      const name = names[Math.floor(share * names.length)];
      if (typeof sim.get(name) !== "object") sim.watch(name);
    }
    if (move === "read") sim.series;
  }
  sim.seek(sim.end);
  const final = Object.fromEntries(names.map((name) => [name, sim.get(name)]));
  return JSON.stringify({ events: sim.traceRange(0, sim.end), trace: sim.trace, final });
}

async function expectParity(model, seed, flags = []) {
  const native = runNatively(model, flags);
  expect(native.events.length + Object.keys(native.final).length).toBeGreaterThan(1);
  const { page } = await open(model, flags);
  const random = new Random(seed);
  const moves = random.several(40, 40, () => [
    random.pick(["seek", "forward", "forward", "back", "step", "watch", "read"]),
    random.next(),
  ]);
  const names = Object.keys(native.final);
  // First by wandering, then played for a moment and taken straight to the end.
  for (const route of [moves, []]) {
    const { events, trace, final } = JSON.parse(await page.evaluate(wander, { moves: route, names }));
    expect(final).toEqual(native.final);
    expect(events).toEqual(native.events);
    expect(trace).toEqual(native.events.slice(-100_000));
    await page.evaluate(() => {
      archeSim.inputs.length > 0 ? archeSim.seek(0) : archeSim.reset();
      archeSim.play();
      return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    });
  }
}

describe("the page equals the native run", () => {
  test.each(examples)("of %s", (model) => expectParity(model, 1));

  test.each([
    ...["main", "python", "typescript"].map((name) => join("examples", "uart", `${name}.arche`)),
    join("tests", "fuzz", "waiting.arche"),
    join("tests", "models", "typescript", "streams-and-timers.arche"),
  ])("of %s, whose bodies wait for messages", (model) => expectParity(model, 1));

  test.each([1, 2, 3, 4, 5, 6, 7, 8])("of random model %i, with inputs", (seed) => {
    const { source, parts } = randomModel(seed);
    const sends = [`0s ${parts[0]}.rx POKE {}`, `123456us ${parts[1]}.rx DATA {"n":3,"v":0.1}`];
    return expectParity(
      temporaryModel(source),
      seed,
      sends.flatMap((send) => ["--send", send]),
    );
  });

  test.each([...examples.filter((model) => /car-can|pendulum|inversion/.test(model)), PLATFORM])(
    "of %s, with the platform on",
    (model) => expectParity(model, 1, ["run"]),
  );

  test("with faults given on the command line", () =>
    expectParity(PLATFORM, 2, [
      "run",
      ...FAULTS.flatMap(([ms, ...words]) => ["--fault", `${ms}ms ${words.join(" ")}`]),
    ]));

  test.each([["run"], []])("with faults given in the page, and saved: %s", async (...command) => {
    const { page } = await open(PLATFORM, command);
    const inputs = await page.evaluate((faults) => {
      for (const [ms, kind, ...targets] of faults) {
        archeSim.seek(archeSim.end);
        archeSim.seek(ms * 1e6);
        archeSim.fault(kind, ...targets);
      }
      return JSON.stringify(archeSim.inputs);
    }, FAULTS);
    const native = runNatively(PLATFORM, [
      ...command,
      "--inputs",
      join(temporaryFolder({ "in.json": inputs }), "in.json"),
    ]);
    expect(native.events.filter(({ kind, block }) => kind === "fault" && block === null)).toHaveLength(FAULTS.length);
    const { events, final } = JSON.parse(await page.evaluate(wander, { moves: [], names: Object.keys(native.final) }));
    expect([events, final]).toEqual([native.events, native.final]);
  });

  test("with a 64-bit seed, a value set and a length given", () =>
    expectParity(pageModel("busy"), 1, ["--seed", "18446744073709551557", "--for", "3ms", "--set", "source.count=7"]));

  test("where a time just fills a JavaScript number", () => {
    const model = temporaryModel(`
      component Slow {
        var big: int64 = 9007199254740993
        fn main() \`\`\`arche wait 9007199254740991ns; big += 2; log "{big}"; wait 1ns; log "last" \`\`\`
      }
      system S { part slow: Slow }`);
    return expectParity(model, 1, ["--for", "9007199254740992ns"]);
  });
});

// Sweeps against closed forms and Python's statistics, and what they refuse.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { blocksOf } from "../docs/markdown.ts";
import { archec, archecOutput, archecPath, root, temporaryFolder } from "../support/archec.ts";

const QUEUE = `import std.queueing
system MM1 {
  param rate: float64 = 5
  part src: Source { gap: s(1 / rate) }
  part queue: Queue
  part server: Pool { service: 100ms }
  part sink: Sink { warmup: 100s }
  src.tx -> queue.rx  queue.tx -> server.rx  server.tx -> sink.rx
}`;

const sweep = (...flags: string[]) =>
  archec(["sim", "main.arche", ...flags], { cwd: temporaryFolder({ "main.arche": QUEUE }) });
const MEAN = ["--watch", "sink.delay.mean"];

function delays(rates: string, seeds: string) {
  const { points } = JSON.parse(sweep("--sweep", rates, ...MEAN, "--seeds", seeds, "--for", "600s", "--json").stdout);
  return points.map(({ set, values }) => ({ ...values["sink.delay.mean"], exact: 1e9 / (10 - set.rate) }));
}

const holds = ({ low, exact, high }) => low < exact && exact < high;

test("the intervals of an M/M/1 queue hold the closed form", () => {
  const points = delays("rate=5..8", "1..200");
  expect(points.map(holds)).toEqual([true, true, true, true]);
  for (const { low, high, exact } of points) expect((high - low) / exact).toBeLessThan(0.05);
});

// Of 100 intervals at 95%, from 89 to 99 hold it 99 times in 100.
test("about 95% of the intervals from separate seeds hold it", () => {
  const batches = Array.from({ length: 100 }, (_, at) => delays("rate=5", `${at * 5 + 1}..${at * 5 + 5}`)[0]);
  expect(batches.filter(holds).length).toBeGreaterThanOrEqual(89);
  expect(batches.filter(holds).length).toBeLessThanOrEqual(99);
});

// Student's t at 97.5%, from the published tables.
test.each([
  [2, 12.7062],
  [3, 4.3027],
  [10, 2.2622],
  [31, 2.0423],
  [1201, 1.9619],
])("%i seeds give Python's mean and deviation, and the interval of Student's t", (count, t) => {
  const die =
    "component D { var x: float64  fn main() ```arche x = rand() ``` }  system S { param p: int32  part d: D }\ntest-plan P { case C { at 0s expect d.x >= 0 } }";
  const cwd = temporaryFolder({ "m.arche": die });
  const json = (...flags: string[]) =>
    JSON.parse(archecOutput(["sim", "m.arche", "--json", "--seeds", `1..${count}`, ...flags], { cwd }));
  const draws = json().cases.map(({ checks }) => checks[0].values["d.x"]);
  const script =
    "import json, statistics as s, sys; x = json.load(sys.stdin); print(json.dumps([s.mean(x), s.stdev(x)]))";
  const [mean, deviation] = JSON.parse(
    execFileSync("python3", ["-c", script], { input: JSON.stringify(draws), encoding: "utf8" }),
  );
  const found = json("--sweep", "p=1", "--watch", "d.x").points[0].values["d.x"];
  expect(found).toMatchObject({
    mean: expect.closeTo(mean, 12),
    deviation: expect.closeTo(deviation, 12),
    min: Math.min(...draws),
    max: Math.max(...draws),
    count,
  });
  expect(((found.high - found.low) / 2 / deviation) * Math.sqrt(count)).toBeCloseTo(t, 3);
});

test("no output depends on --jobs", () => {
  const flags = ["--sweep", "rate=1..8", "--sweep", "server.service=50ms,100ms", "--seeds", "1..7", "--for", "200s"];
  for (const format of [[], ["--json"], ["--csv", "-"]]) {
    const one = sweep(...flags, ...format, "--jobs", "1");
    expect(one.stdout).toContain("sink.delay.mean");
    expect(sweep(...flags, ...format, "--jobs", "5")).toEqual(one);
  }
});

test("the docs' recipe for GNU parallel gives the points of one sweep", () => {
  const recipe = blocksOf(readFileSync(join(root, "docs", "sweeps.md"), "utf8")).find(({ text }) =>
    text.includes("parallel "),
  );
  const cwd = temporaryFolder({ "main.arche": QUEUE });
  const env = { ...process.env, HOME: cwd, PATH: `${dirname(archecPath)}:${process.env.PATH}` };
  expect(spawnSync("bash", ["-c", recipe.text.split("\njq ")[0]], { cwd, env }).status).toBe(0);
  const parts = readFileSync(join(cwd, "parts.json"), "utf8").split(/^(?={"format")/m);
  const whole = sweep("--sweep", "rate=5..9:0.5", ...MEAN, "--seeds", "1..20", "--for", "1000s", "--json");
  expect(parts.flatMap((part) => JSON.parse(part).points)).toEqual(JSON.parse(whole.stdout).points);
});

test("text that starts like a formula stays text in CSV", () => {
  const cwd = temporaryFolder({ "m.arche": "system S { param label: string  param n: int32 }" });
  const csv = archecOutput(["sim", "m.arche", "--sweep", 'label==1+1,"a,b"', "--watch", "n", "--csv", "-"], { cwd });
  expect(csv.split("\n").slice(1, 3)).toEqual(["'=1+1,1,0,0,,,0,0", '"""a,b""",1,0,0,,,0,0']);
});

test.each([
  [["--sweep", ""], "write a name and its values"],
  [["--sweep", "rate="], "a value is missing"],
  [["--sweep", "rate=5,,7"], "a value is missing"],
  [["--sweep", "rate=9..5"], "backwards"],
  [["--sweep", "rate=5..9:0"], "more than 0"],
  [["--sweep", "rate=5..x"], "duration"],
  [["--sweep", "rate=5..9:"], "is not a number"],
  [["--sweep", "rat=5,7"], "did you mean `rate`?"],
  [["--sweep", "rate=5,seven"], "with rate=seven: unknown name `seven`"],
  [["--sweep", "server.service=1ms..5ms"], "needs a step"],
  [["--sweep", "rate=0..1e18:1e-9"], "10000 points at most"],
  [["--sweep", "rate=1..1000", "--sweep", "src.kind=1..1000"], "1000000 points"],
  [["--sweep", "rate=1..1000", "--seeds", "1..1000000"], "1000000000 runs"],
  [["--sweep", "rate=5", "--sweep", "rate=6"], "swept twice"],
  [["--sweep", "rate=5", "--watch", "sink.dely.mean"], "did you mean `delay`?"],
  [["--sweep", "rate=5", "--watch", "queue.jobs"], "has no mean"],
  [["--sweep", "rate=5", "--why"], "does not go with --sweep"],
  [["--sweep", "rate=5", "--test"], "has no test case"],
])("%j is refused before anything runs", (flags, text) => {
  const cwd = temporaryFolder({ "main.arche": QUEUE });
  const outcome = archec(["sim", "main.arche", "--for", "1000d", "--csv", "out.csv", ...flags], { cwd });
  expect(outcome).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(text) });
  expect(readdirSync(cwd)).toEqual(["main.arche"]);
});

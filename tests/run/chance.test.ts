// What is drawn at random under a platform has the distribution that docs/platform.md gives it.
import { expect, test } from "vitest";
import { temporaryModel } from "../support/archec.ts";
import { runNatively } from "../support/page.ts";

const mean = (numbers) => numbers.reduce((a, b) => a + b, 0) / numbers.length;
const share = (items, holds) => items.filter(holds).length / items.length;
const ofKind = (kind, source, flags) =>
  runNatively(temporaryModel(source), flags).events.filter((event) => event.kind === kind);

test("a range of wcet is uniform, and its stream is its own", () => {
  const model = (other) => `component P { fn step() { wcet: 1ms..3ms } \`\`\`arche log "done"; let r = ${other} \`\`\` }
    system S { part p: P }
    deployment D for S { thread t { period: 10ms  step: p.step } }`;
  const spent = (other, seed) =>
    ofKind("log", model(other), ["run", "--for", "50s", "--seed", seed]).map(({ t }) => (t % 1e7) / 1e6);
  const times = spent("0", "1");
  expect(Math.min(...times)).toBeGreaterThanOrEqual(1);
  expect(Math.max(...times)).toBeLessThanOrEqual(3);
  for (const bound of [1.2, 2, 2.6]) expect(share(times, (time) => time < bound)).toBeCloseTo((bound - 1) / 2, 1);
  expect(spent("rand()", "1")).toEqual(times);
  expect(spent("0", "2")).not.toEqual(times);
});

test("`every` leaves exponential gaps, and `any` draws each part alike", () => {
  const faults = ofKind(
    "fault",
    `component P { fn main() \`\`\`arche \`\`\` }
    system S { part node[4]: P }
    deployment D for S { fault f { every: 30ms  for: 5ms  crash: any node } }`,
    ["run", "--for", "140s"],
  );
  const crashes = faults.filter(({ fault }) => fault === "crash");
  const restarts = faults.filter(({ fault }) => fault === "restart");
  expect(restarts.map(({ t, targets }) => [t - 5e6, targets])).toEqual(
    crashes.slice(0, restarts.length).map(({ t, targets }) => [t, targets]),
  );
  const gaps = crashes.slice(1).map(({ t }, index) => (t - restarts[index].t) / 30e6);
  expect(mean(gaps)).toBeCloseTo(1, 1);
  for (const bound of [0.2, 1, 3]) expect(share(gaps, (gap) => gap > bound)).toBeCloseTo(Math.exp(-bound), 1);
  for (const node of [0, 1, 2, 3]) expect(share(crashes, ({ part }) => part === `node[${node}]`)).toBeCloseTo(0.25, 1);
});

const counting = (link) => `message N { n: int32 }
  component A { out tx: data sends N\n fn main() \`\`\`arche for i in 0..4000 { send tx N { n: i }; wait 1ms } \`\`\` }
  component B { in rx: data receives N { on-receive \`\`\`arche log "{n}" \`\`\` } }
  system S { part a: A  part b: B\n a.tx -> b.rx { ${link} } }`;
const received = (link) => ofKind("log", counting(link), []).map(({ text }) => Number(text));

test("a link duplicates as often as it says, under `sim` too", () => {
  const numbers = received("duplicate: 0.2  jitter: 3ms");
  expect(new Set(numbers).size).toBe(4000);
  expect(numbers.length / 4000).toBeCloseTo(1.2, 1);
});

test("an ordered link has jitter, and no overtaking", () => {
  const inOrder = Array.from({ length: 4000 }, (_, n) => n);
  expect(received("jitter: 5ms")).not.toEqual(inOrder);
  expect(received("jitter: 5ms  ordered: true")).toEqual(inOrder);
  const delays = ofKind("send", counting("jitter: 5ms  ordered: true"), []).map(({ t, arrive }) => arrive - t);
  expect(Math.max(...delays)).toBeLessThanOrEqual(5e6);
  expect(new Set(delays).size).toBeGreaterThan(1000);
});

// Random task sets and CAN sets against the analyses of real-time theory, which are written out here. Times are in
// microseconds, but for the buses', which are in nanoseconds.
import { expect, test } from "vitest";
import { archec, temporaryModel } from "../support/archec.ts";
import { Random } from "../support/random.ts";

const SEEDS = Array.from({ length: Number(process.env.ARCHE_SEEDS ?? 30) }, (_, index) => index + 1);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

function run(source, length, flags = ["--quiet"]) {
  const { status, stdout, stderr } = archec(["run", temporaryModel(source), "--for", length, "--json", ...flags]);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The tasks are in order of priority, the most urgent first, and are all released at 0. */
function runTasks(tasks, cpu, length) {
  const threads = tasks.map(
    ({ period, wcet }, i) =>
      `thread t${i} { period: ${period}us  offset: 0s  wcet: ${wcet}us  priority: ${-i}  step: p[${i}].step }`,
  );
  const { final } = run(
    `component P { fn step() \`\`\`arche \`\`\` }
    system S { part p[${tasks.length}]: P }
    deployment D for S { cpu c { parts: [p]  ${cpu} }\n${threads.join("\n")} }`,
    `${length}us`,
  );
  const measured = (name) => tasks.map((_, i) => final[`t${i}.${name}`]);
  return { worst: measured("worst").map((ns) => ns / 1000), misses: measured("misses"), load: final["c.load"] };
}

/** Shares of `load` that add up to it. */
function shares(random, count, load) {
  const weights = Array.from({ length: count }, () => random.next() + 0.05);
  return weights.map((weight) => (weight * load) / sum(weights));
}

/** The least fixed point from `start` on, or the first value past `limit`. */
function settle(next, start, limit) {
  let value = start;
  while (value <= limit && next(value) !== value) value = next(value);
  return value;
}

/** Joseph and Pandya, 1986: R = C + the sum, over more urgent tasks, of ceil(R / T) C. */
function responseTimes(tasks) {
  return tasks.map(({ period, wcet }, i) =>
    settle((r) => wcet + sum(tasks.slice(0, i).map((j) => Math.ceil(r / j.period) * j.wcet)), wcet, period),
  );
}

test.each(SEEDS)("worst responses equal those of response-time analysis, seed %i", (seed) => {
  const random = new Random(seed);
  const periods = random.several(3, 20, () => random.integer(500, 50_000)).sort((a, b) => a - b);
  // Priorities by rate, but for one pair.
  const swapped = random.integer(1, periods.length - 1);
  periods.splice(swapped - 1, 2, periods[swapped], periods[swapped - 1]);
  const tasks = shares(random, periods.length, 0.6 + 0.38 * random.next()).map((share, i) => ({
    period: periods[i],
    wcet: Math.ceil(share * periods[i]),
  }));
  const expected = responseTimes(tasks);
  const { worst, misses } = runTasks(tasks, "", 500_000);
  // A task that overruns skips releases, so the analysis says nothing of those below it.
  const late = expected.findIndex((response, i) => response > tasks[i].period);
  const sound = late < 0 ? tasks.length : late;
  expect(worst.slice(0, sound)).toEqual(expected.slice(0, sound));
  expect(sum(misses.slice(0, sound))).toBe(0);
  if (late >= 0) expect(misses[late]).toBeGreaterThan(0);
});

test.each(SEEDS)("EDF misses nothing at a load of exactly 1, and does just above it, seed %i", (seed) => {
  const random = new Random(seed);
  const hyperperiod = 720_000;
  const periods = random.several(2, 12, () => hyperperiod / random.pick([4, 5, 6, 8, 9, 10, 15, 16, 18, 45, 72, 80]));
  const tasks = shares(random, periods.length, 0.95).map((share, i) => ({
    period: periods[i],
    wcet: Math.ceil(share * periods[i]),
  }));
  const rest = hyperperiod - sum(tasks.map(({ period, wcet }) => (wcet * hyperperiod) / period));
  const full = runTasks([...tasks, { period: hyperperiod, wcet: rest }], "policy: edf", 2 * hyperperiod);
  expect([sum(full.misses), full.load]).toEqual([0, 1]);
  const over = runTasks([...tasks, { period: hyperperiod, wcet: rest + 1 }], "policy: edf", 2 * hyperperiod);
  expect(sum(over.misses)).toBeGreaterThan(0);
});

/** One microsecond at a time, the `cores` most urgent jobs run. A release is skipped while its task has work left. */
function tickByTick(tasks, cores, length) {
  const jobs = tasks.map(() => ({ left: 0, released: 0, worst: 0 }));
  for (let now = 0; now < length; now++) {
    for (const [i, job] of jobs.entries()) {
      if (now % tasks[i].period === 0 && job.left === 0) Object.assign(job, { left: tasks[i].wcet, released: now });
    }
    for (const job of jobs.filter(({ left }) => left > 0).slice(0, cores)) {
      if (--job.left === 0) job.worst = Math.max(job.worst, now + 1 - job.released);
    }
  }
  return jobs.map(({ worst }) => worst);
}

test.each(SEEDS)("several cores run the most urgent jobs, seed %i", (seed) => {
  const random = new Random(seed);
  const cores = random.integer(2, 4);
  const tasks = random.several(cores + 1, 12, () => {
    const period = random.integer(10, 200);
    return { period, wcet: random.integer(1, Math.floor(period * 0.7)) };
  });
  expect(runTasks(tasks, `cores: ${cores}`, 5000).worst).toEqual(tickByTick(tasks, cores, 5000));
});

/**
 * Davis, Burns, Bril and Lukkien, 2007. A frame is blocked by the longest of a higher id, and each of its instances in
 * the busy period is looked at, since the first need not be the worst. The frames are in order of id.
 */
function canBounds(frames, bit) {
  return frames.map(({ period, time }, m) => {
    const higher = frames.slice(0, m);
    const blocking = Math.max(0, ...frames.slice(m + 1).map((frame) => frame.time));
    const demand = (set, window) => sum(set.map((k) => Math.ceil(window / k.period) * k.time));
    const busy = settle((t) => blocking + demand(frames.slice(0, m + 1), t), time, Infinity);
    const responses = Array.from({ length: Math.ceil(busy / period) }, (_, q) => {
      const own = blocking + q * time;
      return settle((w) => own + demand(higher, w + bit), own, Infinity) - q * period + time;
    });
    return Math.max(...responses);
  });
}

test.each(SEEDS)("no CAN frame passes the bound of the revised analysis, seed %i", (seed) => {
  const random = new Random(seed);
  const bitrate = random.pick([125_000, 250_000, 500_000, 1_000_000]);
  const bit = 1e9 / bitrate;
  const together = seed % 2 === 0;
  const frames = shares(random, random.integer(3, 25), 0.5 + 0.47 * random.next()).map((share) => {
    const bytes = random.integer(0, 8);
    const time = (55 + 10 * bytes) * bit;
    const period = Math.ceil(time / share);
    return { bytes, time, period, offset: together ? 0 : random.integer(0, period) };
  });
  const each = (write) => frames.map(write).join("\n");
  const { final } = run(
    `${each((_, i) => `message M${i} {}\ncomponent N${i} { out tx: data sends M${i}\n fn step() \`\`\`arche send tx M${i} \`\`\` }`)}
    component Listener { in rx: data { on-receive \`\`\`arche \`\`\` } }
    system S { part all: Listener\n${each((_, i) => `part n${i}: N${i}\nn${i}.tx -> all.rx`)} }
    deployment D for S {
      bus b { kind: can  bitrate: ${bitrate}  parts: [all, ${frames.map((_, i) => `n${i}`)}]
        ${each(({ bytes }, i) => `frame M${i} { id: ${3 * i + 1}  bytes: ${bytes} }`)} }
      ${each(({ period, offset }, i) => `thread t${i} { period: ${period}ns  offset: ${offset}ns  step: n${i}.step }`)}
    }`,
    "10s",
  );
  const bounds = canBounds(frames, bit);
  for (const [i, { time }] of frames.entries()) {
    expect(final[`b.M${i}.worst`]).toBeLessThanOrEqual(bounds[i]);
    expect(final[`b.M${i}.worst`]).toBeGreaterThanOrEqual(time);
  }
  // Nothing blocks the last frame, so a release of all at once is its worst case, and the bound is met.
  if (together) expect(final[`b.M${frames.length - 1}.worst`]).toBe(bounds.at(-1));
});

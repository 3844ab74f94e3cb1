// The playground in Chromium: its size, its start, and how soon problems and a new run follow a key in a model of 500 lines.
import { statSync, writeFileSync } from "node:fs";
import { Failure, run } from "../../setup/commands.mjs";
import { archecPath } from "../../setup/paths.mjs";
import { inPage, report, withBrowser } from "../browser.mjs";
import { median } from "../compare.mjs";
import { benchPath } from "../contenders.mjs";

const FENCE = "```";
const STATIONS = 14;
const KEYS = 21;

/** What a station does with a finished job, in each language. */
const BODIES = {
  arche: ["done += 1", "mean += (seconds(now() - since) - mean) / done", "send next JOB { id: id }"],
  typescript: [
    "self.done++;",
    "self.mean += (seconds(now() - self.since) - self.mean) / self.done;",
    "send(self.next, JOB({ id: self.id }));",
  ],
};

/**
 * A line of stations, each a component of its own with a machine, bodies and a heated mass; and a test plan.
 * @param {keyof typeof BODIES} language
 */
function lineModel(language) {
  const stations = Array.from(
    { length: STATIONS },
    (_, n) => `
component Station${n} {
  param cycle: duration = ${40 + n}ms
  var id: int32
  var done: int32
  var mean: float64
  var since: duration
  in jobs: data receives JOB
  out next: data sends JOB
  fn finish() ${FENCE}${language}
    ${BODIES[language].join("\n    ")}
  ${FENCE}
  states {
    state Idle
    state Busy {
      defer JOB
      state Loading
      state Working
      Loading -> Working on "after 5ms"
    }
    state Jammed
    Idle -> Busy on JOB do ${FENCE}arche self.id = msg.id; since = now() ${FENCE}
    Working -> Jammed on "after cycle" [id % 17 == ${n}]
    Working -> Idle on "after cycle" do ${FENCE}arche finish() ${FENCE}
    Jammed -> Idle on "after 200ms"
  }
}
`,
  );
  const wiring = stations.map(
    (_, n) => `  part s${n}: Station${n}
  part heat${n}: HeatCapacitor { C: 5  T: ${20 + 5 * n} }
  part wall${n}: Conductor { G: 2 }
  heat${n}.p -- wall${n}.a
  wall${n}.b -- ${n === 0 ? "air" : `heat${n - 1}`}.p
  ${n === 0 ? "feed" : `s${n - 1}`}.next -> s${n}.jobs { latency: 2ms }
`,
  );
  return `const GAP: duration = 70ms
import std.thermal
message JOB { id: int32 }
component Feed {
  out next: data sends JOB
  fn main() ${FENCE}arche for id in 0..1000 { send next JOB { id: id }; wait GAP } ${FENCE}
}
${stations.join("")}
system Line {
  part feed: Feed
  part air: FixedTemperature { T: 20 }
${wiring.join("")}}
test-plan P { case FLOWS { at 5s expect s${STATIONS - 1}.done > 0 } }
`;
}

/**
 * The time from a key to the frame that shows what it led to: a problem, or a new run at the time of the old.
 * @param {import("playwright-core").Page} page
 * @param {string} key
 * @param {"problem" | "run"} outcome
 */
async function timeOfKey(page, key, outcome) {
  const timing = await page.evaluateHandle((awaited) => {
    const [old, time] = [window.archeSim, window.archeSim.now];
    const hasCome = () =>
      awaited === "problem"
        ? document.querySelector(".cm-lintRange-error") !== null
        : window.archeSim !== old && window.archeSim.now === time;
    const elapsed = new Promise((resolve) => {
      const follow = async (/** @type {Event} */ { timeStamp }) => {
        do await new Promise(requestAnimationFrame);
        while (!hasCome());
        setTimeout(() => resolve(performance.now() - timeStamp));
      };
      addEventListener("keydown", follow, { once: true, capture: true });
    });
    return { elapsed };
  }, outcome);
  await page.keyboard.press(key);
  const milliseconds = Number(await timing.evaluate(({ elapsed }) => elapsed));
  await page.waitForTimeout(700);
  return milliseconds;
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} name
 * @param {string[]} file
 */
async function reportStart(browser, name, file) {
  const path = benchPath("play.html");
  await run(archecPath, ["playground", ...file, "--out", path], { quiet: true });
  const times = [];
  for (let round = 0; round < 5; round++)
    times.push(Number(await inPage(browser, path, (page) => page.evaluate("startTimes.drawn"))));
  report(`${name}: size`, statSync(path).size / 1000, "KB", 2500);
  report(`${name}: text and first run drawn (median of 5)`, median(times), "ms", 1000);
  return path;
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
async function reportKeys(page, name) {
  await page.evaluate("archeSim.seek(archeSim.end)");
  await page.locator(".cm-content").focus();
  await page.keyboard.press("End");
  for (const _ of "ms") await page.keyboard.press("ArrowLeft");
  // `70ms` becomes `70$ms`, which is an error, and then `70ms` and `700ms` in turn.
  const times = { problem: /** @type {number[]} */ ([]), run: /** @type {number[]} */ ([]) };
  for (let count = 0; count < KEYS; count++) {
    times.problem.push(await timeOfKey(page, "$", "problem"));
    await page.keyboard.press("Backspace");
    if (!(await page.evaluate("archeEditor.run()")).ok) throw new Failure("the model does not run");
    times.run.push(await timeOfKey(page, count % 2 === 0 ? "0" : "Backspace", "run"));
  }
  report(`${name}: from a key to its problem (median of ${KEYS})`, median(times.problem), "ms", 100);
  report(`${name}: the slowest of those`, Math.max(...times.problem), "ms");
  report(`${name}: from a key to the new run, at its end (median)`, median(times.run), "ms", 300);
  report(`${name}: the slowest of those`, Math.max(...times.run), "ms");
}

export default async function playground() {
  await withBrowser(async (browser) => {
    console.log(`\nplayground: Chromium ${browser.version()}, headless, without a GPU, at 1440 by 900`);
    await reportStart(browser, "an example", []);
    for (const language of /** @type {const} */ (["arche", "typescript"])) {
      const [file, model] = [benchPath("line.arche"), lineModel(language)];
      writeFileSync(file, model);
      const name = `${model.split("\n").length} lines, ${language}`;
      await inPage(browser, await reportStart(browser, name, [file]), (page) => reportKeys(page, name));
    }
  });
}

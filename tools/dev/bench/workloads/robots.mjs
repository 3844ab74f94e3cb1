// The robots' pages in Chromium, with MuJoCo in them: their size, their start, and their speed.
import { statSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../setup/commands.mjs";
import { archecPath, root } from "../../setup/paths.mjs";
import { inPage, report, withBrowser } from "../browser.mjs";
import { median } from "../compare.mjs";
import { benchPath } from "../contenders.mjs";

const SECONDS = 60;
const ROUNDS = 5;
const ROBOTS = { arm: [], "cart-pole": [], rover: ["--system", "InMujoco"], "wall-avoider": [] };

/** How many times real time one seek over the whole run is. */
function seekToEnd() {
  const start = performance.now();
  window.archeSim.seek(window.archeSim.end);
  return window.archeSim.now / 1e6 / (performance.now() - start);
}

/**
 * The same with "Run to the end", which draws every panel as it goes.
 * @param {import("playwright-core").Page} page
 */
async function rushToEnd(page) {
  const start = Number(await page.evaluate("performance.now()"));
  await page.keyboard.press("End");
  const end = await page.waitForFunction("archeSim.now === archeSim.end && performance.now()");
  return (SECONDS * 1000) / (Number(await end.jsonValue()) - start);
}

/**
 * @param {string} what
 * @param {number} times
 * @param {number} [target]
 */
function reportSpeed(what, times, target) {
  const verdict = target === undefined ? "" : `   target ${target} ×: ${times >= target ? "met" : "MISSED"}`;
  console.log(`  ${what.padEnd(62)} ${times.toFixed(0).padStart(5)} × real time${verdict}`);
}

export default async function robots() {
  await withBrowser(async (browser) => {
    console.log(
      `\nrobots: Chromium ${browser.version()}, headless, without a GPU, at 1440 by 900; medians of ${ROUNDS}`,
    );
    for (const [name, flags] of Object.entries(ROBOTS)) {
      const path = benchPath(`${name}.html`);
      const model = join(root, "examples", name, "main.arche");
      await run(archecPath, ["sim", model, ...flags, "--mujoco", "--for", `${SECONDS}s`, "--html", path], {
        quiet: true,
      });
      /** @param {(page: import("playwright-core").Page) => Promise<number>} measure */
      const middle = async (measure) => {
        const values = [];
        for (let round = 0; round < ROUNDS; round++) values.push(await inPage(browser, path, measure));
        return median(values);
      };
      const target = (/** @type {number} */ value) => (name === "arm" ? value : undefined);
      report(`${name}: size`, statSync(path).size / 1000, "KB", target(4500));
      report(`${name}: first frame`, await middle((page) => page.evaluate("startTimes.drawn")), "ms", target(1500));
      reportSpeed(`${name}: seek`, await middle((page) => page.evaluate(seekToEnd)), target(10));
      reportSpeed(`${name}: to the end, drawing`, await middle(rushToEnd), target(10));
    }
  });
}

// Contenders that run in Chromium. Only their work is timed, and not the start of their page.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../setup/chromium.mjs";
import { run } from "../setup/commands.mjs";
import { archecPath } from "../setup/paths.mjs";
import { benchPath, peerPath } from "./contenders.mjs";

/**
 * @typedef {import("playwright-core").Browser} Browser
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("./compare.mjs").Contender} Contender
 */

/**
 * @param {string} what
 * @param {number} value
 * @param {string} unit
 * @param {number} [target]
 */
export function report(what, value, unit, target) {
  const verdict = target === undefined ? "" : `   target ${target} ${unit}: ${value <= target ? "met" : "MISSED"}`;
  console.log(`  ${what.padEnd(62)} ${value.toFixed(0).padStart(5)} ${unit}${verdict}`);
}

/** @param {(browser: Browser) => Promise<unknown>} measure */
export async function withBrowser(measure) {
  const browser = await launchChromium();
  try {
    await measure(browser);
  } finally {
    await browser.close();
  }
}

/**
 * @param {string} name
 * @param {string} model Its text.
 * @param {string[]} flags
 * @param {string} program
 */
export async function writePage(name, model, flags = [], program = archecPath) {
  const file = benchPath(`${name}.arche`);
  const path = benchPath(`${name}.html`);
  writeFileSync(file, model);
  await run(program, ["sim", file, ...flags, "--html", path], { quiet: true });
  return path;
}

/**
 * @template T
 * @param {Browser} browser
 * @param {string} path
 * @param {(page: Page) => Promise<T>} measure
 */
export async function inPage(browser, path, measure) {
  const context = await browser.newContext({ offline: true, viewport: { width: 1440, height: 900 } });
  try {
    const page = await context.newPage();
    await page.addInitScript(`addEventListener("archesim-ready", () => {
      const ready = performance.now();
      requestAnimationFrame(() => setTimeout(() => { window.startTimes = { ready, drawn: performance.now() } }));
    })`);
    // A new tab is busy starting its own process, which is no part of the page's time.
    await page.waitForTimeout(500);
    await page.goto(pathToFileURL(path).href);
    await page.waitForFunction("window.startTimes");
    return await measure(page);
  } finally {
    await context.close();
  }
}

/** @param {{ milliseconds: number, names: string[] }} request */
function stepAndRead({ milliseconds, names }) {
  const start = performance.now();
  window.archeSim.stepBy(milliseconds * 1e6);
  const seconds = (performance.now() - start) / 1000;
  return { seconds, final: Object.fromEntries(names.map((name) => [name, Number(window.archeSim.get(name))])) };
}

/**
 * One `archeSim.stepBy`, with the trace and the default plots.
 * @param {Browser} browser
 * @param {import("./contenders.mjs").Workload & { names: string[] }} workload `names` are what it reads.
 * @param {string} program The archec that writes the page.
 * @returns {Contender}
 */
export function modelInPage(browser, { name, model, read, names }, program = archecPath) {
  return {
    name: "the page",
    prepare: async () => async (milliseconds) => {
      const path = await writePage(name, model, ["--for", `${milliseconds}ms`], program);
      const step = (/** @type {Page} */ page) => page.evaluate(stepAndRead, { milliseconds, names });
      const { seconds, final } = await inPage(browser, path, step);
      return { ...read(final, milliseconds), seconds };
    },
  };
}

/** @param {{ source: string, milliseconds: number }} request */
function runAsUnderNode({ source, milliseconds }) {
  let printed = /** @type {number[]} */ ([]);
  const log = (/** @type {number[]} */ ...numbers) => {
    printed = numbers;
  };
  const start = performance.now();
  new Function("process", "console", source)({ argv: ["", "", milliseconds] }, { log });
  const [work = Number.NaN, ...values] = printed;
  return { work, values, seconds: (performance.now() - start) / 1000 };
}

/**
 * @param {Browser} browser
 * @param {string} script A file in peers/, which imports nothing.
 * @returns {Contender}
 */
export function scriptInPage(browser, script) {
  const source = readFileSync(peerPath(script), "utf8");
  return {
    name: "JavaScript by hand",
    prepare: async () => async (milliseconds) => {
      const page = await browser.newPage({ offline: true });
      await page.waitForTimeout(500);
      return page.evaluate(runAsUnderNode, { source, milliseconds }).finally(() => page.close());
    },
  };
}

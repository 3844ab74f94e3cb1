// The page in Chromium: its size, its start, its frames, its seeks and its memory, on the 1,000-part ring.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../../setup/chromium.mjs";
import { run } from "../../setup/commands.mjs";
import { archecPath, root } from "../../setup/paths.mjs";
import { compare, median } from "../compare.mjs";
import { benchPath, nodePeer } from "../contenders.mjs";
import { ringModel } from "./ring.mjs";

/**
 * @typedef {import("playwright-core").Browser} Browser
 * @typedef {import("playwright-core").Page} Page
 */

const ringMilliseconds = 400;

/**
 * @param {string} name
 * @param {string} model
 * @param {string[]} flags
 */
async function writePage(name, model, flags = []) {
  const path = benchPath(`${name}.html`);
  await run(archecPath, ["sim", model, ...flags, "--html", path], { quiet: true });
  return path;
}

/**
 * @template T
 * @param {Browser} browser
 * @param {string} path
 * @param {(page: Page) => Promise<T>} measure
 */
async function inPage(browser, path, measure) {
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

/**
 * @param {string} what
 * @param {number} value
 * @param {string} unit
 * @param {number} [target]
 */
function report(what, value, unit, target) {
  const verdict = target === undefined ? "" : `   target ${target} ${unit}: ${value <= target ? "met" : "MISSED"}`;
  console.log(`  ${what.padEnd(62)} ${value.toFixed(0).padStart(5)} ${unit}${verdict}`);
}

/**
 * @param {Browser} browser
 * @param {string} name
 * @param {string} path
 */
async function reportStart(browser, name, path) {
  const times = /** @type {{ ready: number, drawn: number }[]} */ ([]);
  for (let round = 0; round < 5; round++)
    times.push(await inPage(browser, path, (page) => page.evaluate("startTimes")));
  report(`${name}: size`, statSync(path).size / 1000, "KB", 700);
  report(`${name}: archesim-ready (median of 5)`, median(times.map(({ ready }) => ready)), "ms", 300);
  report(`${name}: first frame, with all views drawn`, median(times.map(({ drawn }) => drawn)), "ms");
}

/**
 * The time from one frame to the next that 95% of 300 frames stay under, playing at 10×.
 * @param {Page} page
 */
function frameTime(page) {
  return page.evaluate(async () => {
    window.archeSim.speed = 10;
    window.archeSim.play();
    const times = /** @type {number[]} */ ([]);
    for (let frame = 0; frame <= 300; frame++) {
      await new Promise(requestAnimationFrame);
      times.push(performance.now());
    }
    window.archeSim.pause();
    const gaps = times.slice(1).map((time, index) => time - (times[index] ?? 0));
    return Number(gaps.sort((a, b) => a - b)[284]);
  });
}

/**
 * The slowest of 50 seeks all over the run, each with the views brought up to date.
 * @param {Page} page
 */
function slowestSeek(page) {
  return page.evaluate(async () => {
    let slowest = 0;
    for (let seek = 1; seek <= 50; seek++) {
      const start = performance.now();
      window.archeSim.seek(((seek * 0.618034) % 1) * window.archeSim.end);
      for (let turn = 0; turn < 10; turn++) await null;
      document.body.getBoundingClientRect();
      slowest = Math.max(slowest, performance.now() - start);
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
    return slowest;
  });
}

/**
 * The memory of the largest renderer, which is the page's whole process. Linux only.
 * @param {Browser} browser
 */
async function reportMemory(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  const statuses = renderers.map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
  /** @param {string} field */
  const megabytes = (field) =>
    Math.max(...statuses.map((status) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 1024e-6));
  report("after that: the process's own resident memory", megabytes("RssAnon") + megabytes("RssShmem"), "MB", 300);
  report("after that: with the Chromium code that all tabs share", megabytes("VmRSS"), "MB");
}

/**
 * @param {Browser} browser
 * @param {string} path
 * @returns {import("../compare.mjs").Contender}
 */
function ringInPage(browser, path) {
  /** @param {number} milliseconds */
  const stepBy = (milliseconds) => {
    const start = performance.now();
    window.archeSim.stepBy(milliseconds * 1e6);
    const seconds = (performance.now() - start) / 1000;
    const seen = Array.from({ length: 1000 }, (_, index) => Number(window.archeSim.get(`n${index}.seen`)));
    return { work: seen.reduce((sum, count) => sum + count), seconds };
  };
  return {
    name: "the page",
    prepare: async () => (milliseconds) => inPage(browser, path, (page) => page.evaluate(stepBy, milliseconds)),
  };
}

export default async function page() {
  const model = benchPath("ring.arche");
  writeFileSync(model, ringModel());
  const ring = await writePage("ring", model, ["--for", `${ringMilliseconds}ms`]);
  const example = await writePage("example", join(root, "examples", "traffic-crossing.arche"));
  const browser = await launchChromium();
  try {
    console.log(`\npage: Chromium ${browser.version()}, headless, without a GPU, at 1440 by 900`);
    await reportStart(browser, "an example", example);
    await reportStart(browser, "the ring", ring);
    await inPage(browser, ring, async (opened) => {
      report("ring playing, all in view: 95% of frames within", await frameTime(opened), "ms", 33);
      const zoomIn = opened.getByRole("region", { name: "Diagram" }).getByRole("button", { name: "Zoom in" });
      while ((await opened.locator("[data-part]").count()) === 0) await zoomIn.click();
      report("ring playing, zoomed in to read: 95% of frames within", await frameTime(opened), "ms", 33);
      await opened.evaluate("archeSim.seek(archeSim.end)");
      report("after 10 million deliveries: slowest of 50 seeks", await slowestSeek(opened), "ms", 100);
      if (process.platform === "linux") await reportMemory(browser);
    });
    await compare({
      title: "ring in the page, through archeSim.stepBy, with its trace and two plots",
      unit: "deliveries",
      milliseconds: ringMilliseconds,
      ours: ringInPage(browser, ring),
      peers: [
        nodePeer("JavaScript by hand", "ring_generators.mjs"),
        { ...nodePeer("XState (10 ms)", "ring_xstate.mjs"), milliseconds: 10 },
      ],
    });
  } finally {
    await browser.close();
  }
}

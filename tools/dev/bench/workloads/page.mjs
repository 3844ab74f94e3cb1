// The page in Chromium: its size, its start, its frames, its seeks and its memory, on the 1,000-part ring.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../setup/paths.mjs";
import { inPage, modelInPage, report, withBrowser, writePage } from "../browser.mjs";
import { compare, median } from "../compare.mjs";
import { nodePeer, systemCPeer } from "../contenders.mjs";
import { countDeliveries, ringModel } from "./ring.mjs";

/**
 * @typedef {import("playwright-core").Browser} Browser
 * @typedef {import("playwright-core").Page} Page
 */

const ringMilliseconds = 400;

/**
 * The first frame's target is half of the time that the page of ARCHEC_BEFORE takes, if that is given.
 * @param {Browser} browser
 * @param {string} name
 * @param {string} model
 * @param {string[]} flags
 */
async function reportStart(browser, name, model, flags) {
  const earlier = process.env.ARCHEC_BEFORE;
  const path = await writePage("start", model, flags);
  const earlierPath = earlier && (await writePage("start-earlier", model, flags, earlier));
  /** @type {(page: string) => Promise<{ ready: number, drawn: number }>} */
  const startOf = (page) => inPage(browser, page, (opened) => opened.evaluate("startTimes"));
  const times = [];
  const earlierFrames = [];
  for (let round = 0; round < 5; round++) {
    times.push(await startOf(path));
    if (earlierPath) earlierFrames.push((await startOf(earlierPath)).drawn);
  }
  report(`${name}: size`, statSync(path).size / 1000, "KB", 700);
  if (earlierPath)
    report(`${name}: size beside the earlier page's`, statSync(path).size, "B", statSync(earlierPath).size);
  report(`${name}: archesim-ready (median of 5)`, median(times.map(({ ready }) => ready)), "ms", 300);
  const frameTarget = earlierPath ? Math.round(median(earlierFrames) / 2) : undefined;
  report(`${name}: first frame, with all views drawn`, median(times.map(({ drawn }) => drawn)), "ms", frameTarget);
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

export default async function page() {
  const model = ringModel();
  const names = Array.from({ length: 1000 }, (_, index) => `n${index}.seen`);
  const ringFlags = ["--for", `${ringMilliseconds}ms`];
  const ring = await writePage("ring", model, ringFlags);
  const example = readFileSync(join(root, "examples", "traffic-crossing.arche"), "utf8");
  await withBrowser(async (browser) => {
    console.log(`\npage: Chromium ${browser.version()}, headless, without a GPU, at 1440 by 900`);
    await reportStart(browser, "an example", example, []);
    await reportStart(browser, "the ring", model, ringFlags);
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
      title: "ring in the page, through archeSim.stepBy, with its trace and two plots (target: 1.5 times SystemC)",
      unit: "deliveries",
      milliseconds: ringMilliseconds,
      ours: modelInPage(browser, { name: "ring", model, names, read: countDeliveries }),
      peers: [
        systemCPeer("ring_systemc.cpp"),
        nodePeer("JavaScript by hand", "ring_generators.mjs"),
        { ...nodePeer("XState (10 ms)", "ring_xstate.mjs"), milliseconds: 10 },
      ],
    });
  });
}

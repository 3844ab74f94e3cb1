// A switching circuit: the PWM motor example, natively and in the page, against the wall clock.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../../setup/chromium.mjs";
import { run } from "../../setup/commands.mjs";
import { archecPath, root } from "../../setup/paths.mjs";
import { compare } from "../compare.mjs";
import { benchPath, timed } from "../contenders.mjs";

const model = join(root, "examples", "pwm-motor.arche");
const milliseconds = 2000;
const periodsInAMillisecond = 20;
const probes = ["rotor.w", "coil.i", "winding.T"];

/** @type {import("../compare.mjs").Contender} */
const natively = {
  name: "archec",
  prepare: async () => async (span) => {
    const { output, seconds } = await timed(archecPath, ["sim", model, "--for", `${span}ms`, "--json"]);
    const { final } = JSON.parse(output);
    return { work: span * periodsInAMillisecond, values: probes.map((name) => final[name]), seconds };
  },
};

/** @param {{ span: number, names: string[] }} request */
function stepInPage({ span, names }) {
  const start = performance.now();
  window.archeSim.stepBy(span * 1e6);
  return {
    seconds: (performance.now() - start) / 1000,
    values: names.map((name) => Number(window.archeSim.get(name))),
  };
}

/**
 * @param {import("playwright-core").Browser} browser
 * @returns {import("../compare.mjs").Contender}
 */
function inPage(browser) {
  const path = benchPath("pwm-motor.html");
  return {
    name: "the page",
    async prepare() {
      await run(archecPath, ["sim", model, "--for", `${milliseconds}ms`, "--html", path], { quiet: true });
      return async (span) => {
        const page = await browser.newPage({ offline: true });
        await page.goto(pathToFileURL(path).href);
        await page.waitForFunction("window.archeSim !== undefined");
        const result = await page.evaluate(stepInPage, { span, names: probes });
        await page.close();
        return { ...result, work: span * periodsInAMillisecond };
      };
    },
  };
}

export default async function pwm() {
  const browser = await launchChromium();
  try {
    const title = "pwm: the motor example at 20 kHz for 2 s; in the page, through archeSim.stepBy with its plots";
    const rows = await compare({ title, unit: "periods", milliseconds, ours: inPage(browser), peers: [natively] });
    for (const { name, seconds } of rows) {
      console.log(`  ${name}: ${(milliseconds / 1000 / seconds).toFixed(1)} times real time`);
    }
  } finally {
    await browser.close();
  }
}

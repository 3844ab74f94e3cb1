// A switching circuit: the PWM motor example, natively and in the page, against the wall clock.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../setup/paths.mjs";
import { modelInPage, withBrowser } from "../browser.mjs";
import { compare } from "../compare.mjs";
import { archec } from "../contenders.mjs";

const milliseconds = 2000;
const periodsInAMillisecond = 20;
const names = ["rotor.w", "coil.i", "winding.T"];

/** @type {import("../contenders.mjs").Workload["read"]} */
function read(final, span) {
  return { work: span * periodsInAMillisecond, values: names.map((name) => Number(final[name])) };
}

export default function pwm() {
  const name = "pwm-motor";
  const model = readFileSync(join(root, "examples", `${name}.arche`), "utf8");
  return withBrowser(async (browser) => {
    const rows = await compare({
      title: "pwm: the motor example at 20 kHz for 2 s (target: 10 times real time in the page)",
      unit: "periods",
      milliseconds,
      ours: modelInPage(browser, { name, model, read, names }),
      peers: [archec(name, model, read)],
    });
    for (const row of rows)
      console.log(`  ${row.name}: ${(milliseconds / 1000 / row.seconds).toFixed(1)} times real time`);
  });
}

// The time and the memory of one archec process, for the workloads that have no peer.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { run } from "../setup/commands.mjs";
import { archecPath, root } from "../setup/paths.mjs";
import { compiler, locate } from "../setup/prerequisites.mjs";
import { median, usualRounds } from "./compare.mjs";
import { benchPath, timed } from "./contenders.mjs";

const meter = benchPath("peak_memory");
/** @type {Promise<string> | undefined} */
let meterBuilt;

/**
 * @param {string[]} args
 * @param {string} output The file for its standard output.
 * @returns {Promise<{ seconds: number, megabytes: number }>} The medians of several runs.
 */
export async function footprint(args, output) {
  meterBuilt ??= run(locate(compiler), [join(root, "tools", "dev", "bench", "peak_memory.cpp"), "-o", meter]);
  await meterBuilt;
  const runs = [];
  for (let round = 0; round < usualRounds; round++) {
    rmSync(output, { force: true });
    runs.push(await timed(meter, [output, archecPath, ...args]));
  }
  return {
    seconds: median(runs.map(({ seconds }) => seconds)),
    megabytes: median(runs.map((each) => Number(each.output) * 1024e-6)),
  };
}

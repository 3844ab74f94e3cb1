// Loading: the ring at two sizes, with every part and link written out, up to the end of instant 0.
import { readFileSync, writeFileSync } from "node:fs";
import { Failure } from "../../setup/commands.mjs";
import { benchPath } from "../contenders.mjs";
import { footprint } from "../footprint.mjs";
import { ringModel } from "./ring.mjs";

/** @param {number} parts */
async function load(parts) {
  const [model, output] = [benchPath(`ring-${parts}.arche`), benchPath("loading.txt")];
  writeFileSync(model, ringModel(parts));
  const cost = await footprint(["sim", model, "--for", "0s"], output);
  const started = readFileSync(output, "utf8").match(/: Even$/gm)?.length;
  if (started !== parts) throw new Failure(`${started} of ${parts} machines started`);
  const name = `${parts.toLocaleString("en")} parts`.padStart(13);
  console.log(`  ${name}: ${cost.seconds.toFixed(3)} s, ${cost.megabytes.toFixed(0)} MB`);
  return cost;
}

export default async function loading() {
  console.log("\nloading: what ten times the parts cost (target: 12 times at most)");
  const small = await load(10_000);
  const large = await load(100_000);
  const [time, memory] = [large.seconds / small.seconds, large.megabytes / small.megabytes];
  console.log(`  ${time.toFixed(1)} times the time, ${memory.toFixed(1)} times the memory`);
}

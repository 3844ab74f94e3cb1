// Printing: the ring's text trace, written to a file.
import { createReadStream, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Failure } from "../../setup/commands.mjs";
import { benchPath, total } from "../contenders.mjs";
import { footprint } from "../footprint.mjs";
import { ringModel } from "./ring.mjs";

/** @param {string} path */
async function countLines(path) {
  let lines = 0;
  for await (const block of createReadStream(path)) {
    for (let at = block.indexOf(10); at >= 0; at = block.indexOf(10, at + 1)) lines++;
  }
  return lines;
}

export default async function trace() {
  const [model, output] = [benchPath("ring.arche"), benchPath("trace.txt")];
  writeFileSync(model, ringModel());
  console.log("\ntrace: the ring's text trace to a file (targets: 3 million lines a second, under 64 MB)");
  for (const length of ["20ms", "200ms"]) {
    const quiet = await footprint(["sim", model, "--for", length, "--quiet", "--json"], output);
    const deliveries = total(JSON.parse(readFileSync(output, "utf8")).final, "seen");
    const { seconds, megabytes } = await footprint(["sim", model, "--for", length], output);
    const lines = await countLines(output);
    rmSync(output);
    // A change of state and a send for each delivery, after each machine's start and each token's first send.
    if (lines !== 2 * deliveries + 1100) throw new Failure(`${lines} lines for ${deliveries} deliveries`);
    const rate = `${(lines / seconds / 1e6).toFixed(2)} million a second`;
    const cost = `${(seconds / quiet.seconds).toFixed(1)} times the quiet run, ${megabytes.toFixed(1)} MB`;
    console.log(`  ${lines.toLocaleString("en").padStart(10)} lines: ${rate}, ${cost}`);
  }
}

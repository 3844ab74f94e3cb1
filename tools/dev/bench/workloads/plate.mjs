// One network that is large in two directions, so that its matrix has no narrow band: a plate heated at one corner.
import { readFileSync, writeFileSync } from "node:fs";
import { Failure } from "../../setup/commands.mjs";
import { relativeError } from "../accuracy.mjs";
import { benchPath, system, total } from "../contenders.mjs";
import { footprint } from "../footprint.mjs";

const [width, height] = [60, 50];
const cells = width * height;
const [watts, capacity] = [5, 1e-4];

const model = `import std.thermal\n${system([
  `part heater: HeatSource { Q: ${watts} }`,
  `part cell[${cells}]: HeatCapacitor { C: ${capacity} }`,
  `part across[${cells - height}]: Conductor`,
  `part down[${cells - width}]: Conductor`,
  "heater.p -- cell[0].p",
  `for y in 0..${height} { for x in 0..${width - 1} {`,
  `  across[y * ${width - 1} + x].a -- cell[y * ${width} + x].p`,
  `  across[y * ${width - 1} + x].b -- cell[y * ${width} + x + 1].p`,
  "} }",
  `for i in 0..${cells - width} { down[i].a -- cell[i].p  down[i].b -- cell[i + ${width}].p }`,
])}`;

export default async function plate() {
  console.log(`\nplate: ${cells.toLocaleString("en")} cells (target: loaded within a second)`);
  const [file, output] = [benchPath("plate.arche"), benchPath("plate.json")];
  writeFileSync(file, model);
  for (const [work, span] of Object.entries({ loading: "0s", "loading and 1 s": "1s" })) {
    const { seconds, megabytes } = await footprint(["sim", file, "--for", span, "--quiet", "--json"], output);
    console.log(`  ${work}: ${seconds.toFixed(3)} s, ${megabytes.toFixed(0)} MB`);
  }
  const { final } = JSON.parse(readFileSync(output, "utf8"));
  const joules = capacity * total(final, "T");
  if (!(relativeError([joules], [watts]) < 1e-5))
    throw new Failure(`after 1 s at ${watts} W the plate holds ${joules} J`);
}

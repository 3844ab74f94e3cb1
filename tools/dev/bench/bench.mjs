// npm run bench [-- NAME...]. Each file in workloads/ is one workload: its default export measures and prints.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { Failure, main } from "../setup/commands.mjs";
import { build, setUp } from "../setup/pipeline.mjs";

const folder = new URL("workloads/", import.meta.url);

/** @param {string[]} names None means all. */
function choose(names) {
  const known = readdirSync(folder)
    .filter((file) => file.endsWith(".mjs"))
    .map((file) => basename(file, ".mjs"));
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Failure(`there is no workload "${unknown}". There are: ${known.join(", ")}`);
  return names.length > 0 ? names : known;
}

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { "native-only": { type: "boolean" } },
    allowPositionals: true,
  });
  const names = choose(positionals);
  await setUp();
  if (!process.env.ARCHEC) await build(values);

  console.log(`${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, Node ${process.versions.node}`);
  for (const name of names) {
    // One workload's failure sets the exit status, and the others still run.
    await main(async () => {
      const workload = await import(new URL(`${name}.mjs`, folder).href);
      await workload.default();
    });
  }
});

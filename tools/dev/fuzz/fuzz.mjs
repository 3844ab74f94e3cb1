// npm run fuzz [-- --minutes N TARGET...]: runs the targets of tests/fuzz/ under libFuzzer and the sanitizers.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { CMakeBuild } from "../setup/cmake.mjs";
import { announce, attempt, Failure, inParallel, main, run } from "../setup/commands.mjs";
import { environment } from "../setup/environments.mjs";
import { buildFolder, root } from "../setup/paths.mjs";
import { setUp } from "../setup/pipeline.mjs";
import { seedsOf, targets } from "./seeds.mjs";

const folder = join(buildFolder, "fuzz");
const program = join(folder, "bin", "arche_fuzz");

/**
 * The corpus stays, so each run goes on from the last.
 * @param {string} target
 * @param {number} minutes
 * @returns {Promise<string[]>} The inputs that broke it.
 */
async function fuzz(target, minutes) {
  const [corpus, found] = [join(folder, "corpus", target), join(folder, "found", target)];
  rmSync(found, { recursive: true, force: true });
  for (const path of [corpus, found]) mkdirSync(path, { recursive: true });
  const env = { ARCHE_FUZZ_TARGET: target };
  await run(program, [], { env: { ...env, ARCHE_FUZZ_SAMPLE: join(corpus, "sample") } });
  for (const [index, seed] of seedsOf(target).entries()) writeFileSync(join(corpus, `seed-${index}`), seed);

  // In a child process, so that one fault does not end the search for others.
  const flags = [
    "-fork=1",
    "-ignore_crashes=1",
    "-timeout=60",
    "-mutate_depth=2",
    "-rss_limit_mb=4096",
    "-entropic_scale_per_exec_time=1",
  ];
  const limits = [`-max_total_time=${Math.round(minutes * 60)}`, `-artifact_prefix=${found}/`];
  const { stderr } = await attempt(program, [...flags, ...limits, corpus], { env, quiet: true });
  const progress = stderr.match(/^#\d+: cov: .*/gm)?.at(-1);
  if (!progress) throw new Failure(`${target} did not start:\n${stderr}`);
  console.log(`${target.padEnd(10)}${progress}`);
  const faults = readdirSync(found).filter((name) => !name.startsWith("slow-unit"));
  return faults.map(
    (name) => `ARCHE_FUZZ_TARGET=${target} ${relative(root, program)} ${relative(root, join(found, name))}`,
  );
}

await main(async () => {
  const { values, positionals } = parseArgs({ options: { minutes: { type: "string" } }, allowPositionals: true });
  const minutes = Number(values.minutes ?? 10);
  if (!(minutes >= 0.1)) throw new Failure(`--minutes takes a number from 0.1 up, not "${values.minutes}"`);
  const unknown = positionals.find((name) => !targets.includes(name));
  if (unknown !== undefined) throw new Failure(`there is no target "${unknown}". There are: ${targets.join(", ")}`);

  await setUp(["build", "webots", "fuzz"]);
  announce("Building build/fuzz");
  const build = new CMakeBuild(await environment("build"), "fuzz");
  build.settings.CMAKE_CXX_COMPILER = join(await environment("fuzz"), "bin", "clang++");
  build.settings.CMAKE_C_COMPILER = join(await environment("fuzz"), "bin", "clang");
  await build.build(["arche_fuzz"]);

  announce(`Fuzzing for ${minutes} min each`);
  const faults = (
    await inParallel(positionals.length > 0 ? positionals : targets, (name) => fuzz(name, minutes))
  ).flat();
  if (faults.length > 0) throw new Failure(`these commands show the faults:\n${faults.join("\n")}`);
});

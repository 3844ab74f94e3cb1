// npm test [-- --dev --native-only --sanitize]: builds everything, then runs GoogleTest and Vitest.
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import { parseArgs } from "node:util";
import { announce, attempt, Failure, inParallel, main } from "./commands.mjs";
import { environment, environmentNames } from "./environments.mjs";
import { npmProgram } from "./npm.mjs";
import { build, buildFlags, setUp } from "./pipeline.mjs";
import { chromium } from "./prerequisites.mjs";

await main(async () => {
  const { values } = parseArgs({ options: buildFlags });
  // Vitest's tests need the page, which a native-only build lacks.
  const withVitest = !values["native-only"];
  const environments = environmentNames().filter((name) => !["lint", "fuzz"].includes(name));
  await (withVitest ? setUp(environments, [chromium]) : setUp());
  const programs = await build({ ...values, target: withVitest ? ["all", "arche_tests"] : ["arche_tests"] });

  // On a machine with no Python, the tests get the toolchain's.
  const path = [process.env.PATH, join(await environment("build"), "bin")].join(delimiter);
  const env = { ARCHEC: join(programs, "archec"), PATH: path };
  /** @type {string[]} */
  const failures = [];
  announce("GoogleTest");
  const shards = Array.from({ length: Math.min(availableParallelism(), 8) }, (_, index) => String(index));
  await inParallel(shards, async (shard) => {
    const share = { GTEST_TOTAL_SHARDS: String(shards.length), GTEST_SHARD_INDEX: shard };
    const options = { env: { ...env, ...share }, quiet: true };
    const { ok, ending, stdout, stderr } = await attempt(join(programs, "arche_tests"), ["--gtest_brief=1"], options);
    process.stdout.write(stdout + stderr);
    if (!ok) failures.push(`GoogleTest ${ending}`);
  });
  if (withVitest) {
    announce("Vitest");
    const { ok, ending } = await attempt(npmProgram("vitest"), ["run"], { env });
    if (!ok) failures.push(`Vitest ${ending}`);
  }
  if (failures.length > 0) throw new Failure(failures.join("; "));
});

// npm test [-- --dev --native-only --sanitize]: builds everything, then runs GoogleTest and Vitest.
import { delimiter, join } from "node:path";
import { parseArgs } from "node:util";
import { announce, attempt, Failure, main } from "./commands.mjs";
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
  const runners = [{ name: "GoogleTest", program: join(programs, "arche_tests"), args: ["--gtest_brief=1"] }];
  if (withVitest) runners.push({ name: "Vitest", program: npmProgram("vitest"), args: ["run"] });
  const failures = [];
  for (const { name, program, args } of runners) {
    announce(name);
    const { ok, ending } = await attempt(program, args, { env });
    if (!ok) failures.push(`${name} ${ending}`);
  }
  if (failures.length > 0) throw new Failure(failures.join("; "));
});

// npm runs this before it packs the package, and when it installs it from git.
import { existsSync, realpathSync } from "node:fs";
import { main } from "../setup/commands.mjs";
import { root } from "../setup/paths.mjs";
import { buildOnlyPackage } from "../setup/pipeline.mjs";

/** npm also runs it after installing a checkout's own dependencies, which should not start a long build. */
function isInstallingDependencies() {
  const { npm_command: command = "", npm_config_local_prefix: project = "" } = process.env;
  return (
    !["pack", "publish", "run", "run-script"].includes(command) && existsSync(project) && realpathSync(project) === root
  );
}

await main(async () => {
  if (!isInstallingDependencies()) await buildOnlyPackage();
});

// npm start [-- MODEL]: builds everything, prints a model's trace and writes its page.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { announce, Failure, main, run } from "./commands.mjs";
import { root } from "./paths.mjs";
import { build, setUp } from "./pipeline.mjs";

await main(async () => {
  const [chosen, ...others] = parseArgs({ allowPositionals: true }).positionals;
  if (others.length > 0) throw new Failure("npm start takes one model at most");
  // npm runs scripts in the root, and says in INIT_CWD where the user was.
  const model = chosen ? resolve(process.env.INIT_CWD ?? ".", chosen) : "examples/traffic-crossing.arche";
  await setUp();
  const archec = join(await build(), "archec");

  announce(`archec sim ${model}`);
  await run(archec, ["sim", model]);
  const page = join(root, "sim.html");
  await run(archec, ["sim", model, "--html", page], { quiet: true });
  announce(`Open ${pathToFileURL(page)} to play the same model in a browser`);
});

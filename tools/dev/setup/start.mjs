// npm start [-- MODEL]: prints a model's trace, and writes its page and the playground. It is a newcomer's first command, so it builds only
// what those need, and nothing native.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { announce, Failure, main, run } from "./commands.mjs";
import { root } from "./paths.mjs";
import { buildArchecForNode, setUp } from "./pipeline.mjs";

await main(async () => {
  const [chosen, ...others] = parseArgs({ allowPositionals: true }).positionals;
  if (others.length > 0) throw new Failure("npm start takes one model at most");
  // npm runs scripts in the root, and says in INIT_CWD where the user was.
  const model = chosen ? resolve(process.env.INIT_CWD ?? ".", chosen) : "examples/traffic-crossing.arche";
  await setUp(["build"]);
  const archec = await buildArchecForNode();
  const sim = [archec, "sim", model];

  announce(`archec sim ${model}`);
  await run(process.execPath, sim);
  const page = join(root, "sim.html");
  await run(process.execPath, [...sim, "--html", page], { quiet: true });
  announce(`Open ${pathToFileURL(page)} to play the same model in a browser`);
  const playground = join(root, "play.html");
  await run(process.execPath, [archec, "playground", ...(chosen ? [model] : []), "--out", playground], { quiet: true });
  announce(`Open ${pathToFileURL(playground)} to edit it there, or write your own`);
});

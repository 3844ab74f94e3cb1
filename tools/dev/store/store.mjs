// npm run store: builds everything, then the store of the examples, in out/store.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { announce, main, run } from "../setup/commands.mjs";
import { buildFolder, root } from "../setup/paths.mjs";
import { build, setUp } from "../setup/pipeline.mjs";
import { copyExamples } from "./examples.mjs";

await main(async () => {
  parseArgs({});
  await setUp();
  const archec = join(await build({ target: ["archec"] }), "archec");

  const packages = join(buildFolder, "store-packages");
  rmSync(packages, { recursive: true, force: true });
  copyExamples(packages);
  const site = join(root, "out", "store");
  await run(archec, ["store", "site", packages, "--out", site]);
  announce(`Open ${pathToFileURL(join(site, "index.html"))}`);
});

// npm run vsix: builds, then writes the VS Code extension to build/.
import { relative } from "node:path";
import { parseArgs } from "node:util";
import { main } from "../dev/setup/commands.mjs";
import { buildFolder, root } from "../dev/setup/paths.mjs";
import { build, setUp } from "../dev/setup/pipeline.mjs";

await main(async () => {
  parseArgs({});
  await setUp();
  await build();
  // Its own imports may have been installed only just now.
  const { packExtension } = await import("./pack.mjs");
  console.log(`Install it with: code --install-extension ${relative(root, await packExtension(buildFolder))}`);
});
